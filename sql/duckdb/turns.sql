-- What readers waited, by day. A turn is one question with all its requests, and its last request has its figures.
-- A record without a turn, as in an older log, counts as a turn of one request. Each list is p50, p75, p95 and p99.
SELECT
    asked_at::DATE AS day,
    count(*) AS turns,
    sum(turn_requests)::BIGINT AS requests,
    count(*) FILTER (outcome IN ('error', 'truncated')) AS failures,
    count(*) FILTER (outcome = 'aborted') AS aborted,
    quantile_cont(first_text_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS first_text,
    quantile_cont(turn.answer_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS answer,
    quantile_cont(turn.done_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (outcome IN ('complete', 'settled')) AS done,
    quantile_cont(turn.longest_silence_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS longest_silence
FROM (
    SELECT turn, outcome,
        min(started_at) OVER same_turn AS asked_at,
        count(*) OVER same_turn AS turn_requests,
        outcome IN ('complete', 'settled', 'aborted') AS has_figures,
        if(turn IS NULL, coalesce(perceived_ms, round(input_delay_ms + first_visible_ms, 1)), turn.first_text_ms) AS first_text_ms
    FROM streamgauge_records
    WHERE background IS NOT TRUE
    WINDOW same_turn AS (PARTITION BY coalesce(turn.id, id || started_at))
    QUALIFY row_number() OVER (same_turn ORDER BY turn.step DESC) = 1
)
GROUP BY ALL
ORDER BY day;
