-- The records that `streamgauge collect` stores, on one ClickHouse server. Fields without a column are skipped.
-- A record that was sent twice has the same sorting key, so merges drop the copy, and FINAL does so before they have.
CREATE TABLE IF NOT EXISTS streamgauge_records
(
    id String,
    started_at DateTime64(3, 'UTC') CODEC(Delta, ZSTD),
    endpoint LowCardinality(String),
    page LowCardinality(Nullable(String)),
    model LowCardinality(Nullable(String)),
    labels Map(LowCardinality(String), String),
    request_id Nullable(String),
    trace Tuple(trace_id String, span_id String),
    streamed Bool DEFAULT true,
    background Bool,
    resumed Bool,
    sample_rate Float64 DEFAULT 1,
    concurrent UInt32 DEFAULT 1,
    status Nullable(UInt16),
    outcome LowCardinality(String),
    visibility LowCardinality(String),
    delivery LowCardinality(String),
    input_delay_ms Nullable(Float64),
    first_token_ms Nullable(Float64),
    first_answer_ms Nullable(Float64),
    first_visible_ms Nullable(Float64),
    last_visible_ms Nullable(Float64),
    end_ms Float64,
    -- An older log has only its parts.
    perceived_ms Nullable(Float64),
    input_tokens Nullable(UInt32),
    output_tokens Nullable(UInt32),
    decode_tps Nullable(Float64),
    visible_tps Nullable(Float64),
    render Tuple(gap_max_ms Nullable(Float64), fluidity Nullable(Float64)),
    server_timing Map(LowCardinality(String), Float64),
    findings Array(Tuple(kind LowCardinality(String), `where` LowCardinality(String), cost_ms Nullable(Float64)))
)
ENGINE = ReplacingMergeTree
PARTITION BY toDate(started_at)
ORDER BY (endpoint, started_at, id);
