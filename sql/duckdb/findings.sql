-- What made readers wait, costliest first, as in `streamgauge report logs --group-by ''`.
SELECT
    finding.kind AS kind,
    count(DISTINCT (id, started_at)) AS requests,
    round(sum(finding.cost_ms), 1) AS total_cost_ms
FROM (SELECT id, started_at, unnest(findings) AS finding FROM streamgauge_records WHERE background IS NOT TRUE)
GROUP BY ALL
ORDER BY total_cost_ms DESC;
