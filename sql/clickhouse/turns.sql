-- What readers waited, by day. A turn is one question with all its requests, and its last request has its figures.
-- A record without a turn, as in an older log, counts as a turn of one request. Each list is p50, p75, p95 and p99.
SELECT
    toDate(asked_at) AS day,
    count() AS turns,
    sum(turn_requests) AS requests,
    countIf(ending IN ('error', 'truncated')) AS failures,
    countIf(ending = 'aborted') AS aborted,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(figures.1, has_figures) AS first_text,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(figures.2, has_figures) AS answer,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(figures.3, ending IN ('complete', 'settled')) AS done,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(figures.4, has_figures) AS longest_silence
FROM
(
    SELECT
        min(started_at) AS asked_at,
        count() AS turn_requests,
        argMax(outcome, turn.step) AS ending,
        ending IN ('complete', 'settled', 'aborted') AS has_figures,
        -- In a tuple, since argMax passes over a null.
        argMax((
            if(turn.id = '', coalesce(perceived_ms, round(input_delay_ms + first_visible_ms, 1)), turn.first_text_ms),
            turn.answer_ms, turn.done_ms, turn.longest_silence_ms
        ), turn.step) AS figures
    FROM streamgauge_records FINAL
    WHERE NOT background
    GROUP BY if(turn.id = '', concat(id, toString(started_at)), turn.id)
)
GROUP BY day
ORDER BY day
SETTINGS do_not_merge_across_partitions_select_final = 1;
