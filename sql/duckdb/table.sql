-- The records that `streamgauge collect` stores, read in place, with a record that was sent twice counted once.
-- The columns are named so that an older log has them too. A torn line becomes a row of nulls, which is left out.
-- To query many times, keep a copy: CREATE TABLE in place of CREATE VIEW.
CREATE VIEW streamgauge_records AS
SELECT DISTINCT ON (id, started_at) *
FROM read_ndjson('logs/*.jsonl*', ignore_errors = true, columns = {
    id: 'VARCHAR',
    started_at: 'TIMESTAMP',
    endpoint: 'VARCHAR',
    page: 'VARCHAR',
    model: 'VARCHAR',
    labels: 'MAP(VARCHAR, VARCHAR)',
    request_id: 'VARCHAR',
    trace: 'STRUCT(trace_id VARCHAR, span_id VARCHAR)',
    streamed: 'BOOLEAN',
    background: 'BOOLEAN',
    resumed: 'BOOLEAN',
    sample_rate: 'DOUBLE',
    concurrent: 'UINTEGER',
    status: 'USMALLINT',
    outcome: 'VARCHAR',
    visibility: 'VARCHAR',
    delivery: 'VARCHAR',
    input_delay_ms: 'DOUBLE',
    first_token_ms: 'DOUBLE',
    first_answer_ms: 'DOUBLE',
    first_visible_ms: 'DOUBLE',
    last_visible_ms: 'DOUBLE',
    end_ms: 'DOUBLE',
    perceived_ms: 'DOUBLE',
    input_tokens: 'UINTEGER',
    output_tokens: 'UINTEGER',
    decode_tps: 'DOUBLE',
    visible_tps: 'DOUBLE',
    render: 'STRUCT(gap_max_ms DOUBLE, fluidity DOUBLE)',
    server_timing: 'MAP(VARCHAR, DOUBLE)',
    findings: 'STRUCT(kind VARCHAR, "where" VARCHAR, cost_ms DOUBLE)[]'
})
WHERE id IS NOT NULL;
