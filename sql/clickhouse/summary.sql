-- The figures of `streamgauge report logs --group-by day,model`. Each list is p50, p75, p95 and p99.
-- The exact quantiles hold a group's values in memory; quantilesTDigest does not, and is approximate.
WITH
    outcome IN ('complete', 'settled', 'aborted') AS has_figures,
    outcome IN ('complete', 'settled') AND NOT resumed AS is_whole,
    coalesce(perceived_ms, round(input_delay_ms + first_visible_ms, 1)) AS wait_ms
SELECT
    toDate(started_at) AS day,
    model,
    if(concurrent > 1, 'loaded', 'alone') AS load,
    count() AS requests,
    round(sum(1 / if(sample_rate > 0, least(sample_rate, 1), 1))) AS estimated_requests,
    countIf(outcome IN ('error', 'truncated')) AS failures,
    countIf(outcome = 'aborted') AS aborted,
    count(first_visible_ms) / count() AS measured,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(wait_ms, has_figures) AS perceived,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(first_token_ms, has_figures) AS first_token,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(first_visible_ms, has_figures) AS first_visible,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(last_visible_ms, is_whole) AS last_visible,
    quantilesExactInclusiveIf(0.5, 0.75, 0.95, 0.99)(decode_tps, has_figures) AS decode
FROM streamgauge_records FINAL
WHERE NOT background
GROUP BY day, model, load
ORDER BY day, model NULLS FIRST, load
SETTINGS do_not_merge_across_partitions_select_final = 1;
