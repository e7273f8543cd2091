export const HELP = `Reads streamgauge logs, in JSONL or CSV. A FILE of - is standard input.

  streamgauge report FILE...   percentiles, throughput and cost, by group
  streamgauge compare A B      the medians of run B against run A, with intervals and caveats
  streamgauge otlp FILE...     OpenTelemetry spans, as OTLP/JSON
  streamgauge trace FILE...    a trace for Perfetto or DevTools

Options of report and compare:
  --format FORMAT          table (default), markdown or json
  --all                    show every metric, not only the main ones
  --target NAME=LIMIT      exit with 1 if it is missed; repeatable
  --warmup N               leave out the N earliest requests of each group
  --where FIELD=VALUE      keep only these records, as in labels.region=eu; repeatable

Options of report:
  --group-by FIELD,...     default endpoint,model,streamed,load; '' for one group.
                           Requests that ran alone and under load are always kept apart
  --price MODEL=IN,OUT[,CACHED]
                           per million tokens, for the cost per accepted task; repeatable

Targets are maximums, but minimums for rates and fluidity. What was not measured misses.
  first_visible_ms.p95=1000    a percentile of each group, or .min or .max; in compare, of B
  decode_tps.p5=20             the slow end of a rate is a low percentile
  failure_rate=0.01            also aggregate_tps, goodput_rps, cost_per_accepted_task
  first_visible_ms=1000        every request must complete within it,
  within_targets=0.95          or this share of them
  first_visible_ms.ratio=1.1   in compare: B's median over A's

Exit status: 0, or 1 if a target is missed, or 2 for a file or an option that cannot be used.
`;
