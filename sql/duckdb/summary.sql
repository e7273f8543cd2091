-- The figures of `streamgauge report logs --group-by day,model`. Each list is p50, p75, p95 and p99.
SELECT
    started_at::DATE AS day,
    model,
    if(concurrent > 1, 'loaded', 'alone') AS load,
    count(*) AS requests,
    round(sum(1 / if(sample_rate > 0, least(sample_rate, 1), 1))) AS estimated_requests,
    count(*) FILTER (outcome IN ('error', 'truncated')) AS failures,
    count(*) FILTER (outcome = 'aborted') AS aborted,
    count(first_visible_ms) / count(*) AS measured,
    quantile_cont(wait_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS perceived,
    quantile_cont(first_token_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS first_token,
    quantile_cont(first_visible_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS first_visible,
    quantile_cont(last_visible_ms, [0.5, 0.75, 0.95, 0.99]) FILTER (is_whole) AS last_visible,
    quantile_cont(decode_tps, [0.5, 0.75, 0.95, 0.99]) FILTER (has_figures) AS decode
FROM (
    SELECT *,
        outcome IN ('complete', 'settled', 'aborted') AS has_figures,
        outcome IN ('complete', 'settled') AND resumed IS NOT TRUE AS is_whole,
        coalesce(perceived_ms, round(input_delay_ms + first_visible_ms, 1)) AS wait_ms
    FROM streamgauge_records
    WHERE background IS NOT TRUE
)
GROUP BY ALL
ORDER BY day, model NULLS FIRST, load;
