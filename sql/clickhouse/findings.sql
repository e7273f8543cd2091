-- What made readers wait, costliest first, as in `streamgauge report logs --group-by ''`.
SELECT
    kind,
    count() AS requests,
    round(sum(cost_ms), 1) AS total_cost_ms
FROM
(
    SELECT
        kind,
        arrayReduce('sum', arrayFilter((cost, own) -> own = kind, findings.cost_ms, findings.kind)) AS cost_ms
    FROM streamgauge_records FINAL
    ARRAY JOIN arrayDistinct(findings.kind) AS kind
    WHERE NOT background
)
GROUP BY kind
ORDER BY total_cost_ms DESC
SETTINGS do_not_merge_across_partitions_select_final = 1;
