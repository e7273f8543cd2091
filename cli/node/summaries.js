// What `report` and `compare` share.
import { number, pairs, refuse, repeatable, wholeNumber } from './arguments.js';
import { readFiles } from './files.js';
import { complain } from './terminal.js';
import wasm from './wasm.js';

export const LOGS_HELP = 'logs in JSONL or CSV, gzipped or not, or folders of them; - is standard input';

/** @param {import('commander').Command} command */
export const withSummaryOptions = (command) =>
  command
    .option('--all', 'show every metric, not only the main ones')
    .option('--target <NAME=LIMIT>', 'exit with 1 if it is missed; repeatable', repeatable)
    .option('--min-measured <SHARE>', 'a target misses unless this share of turns has its figure (default: 0.9)')
    .option('--since <DATE>', 'keep requests that started at or after it, in UTC: 2026-01-31 or 2026-01-31T09:30')
    .option('--until <DATE>', 'keep those that started before it')
    .option('--warmup <N>', 'leave out the N earliest turns of each group', wholeNumber())
    .option('--where <FIELD=VALUE>', 'keep only these records, as in labels.region=eu; repeatable', repeatable)
    .addHelpText('after', `\n${TARGETS_HELP}`);

const TARGETS_HELP = `Targets are maximums, but minimums for rates and fluidity. What was not measured misses.
  perceived_ms.p95=1500        a percentile of each group, or .min or .max; in compare, of B
  turn.answer_ms.p75=4000      the wait for the answer proper, after any "Let me check"
  decode_tps.p5=20             the slow end of a rate is a low percentile
  failure_rate=0.01            also aggregate_tps, goodput_rps, cost_per_accepted_task
  perceived_ms=1500            every turn must complete within it,
  within_targets=0.95          or this share of them
  perceived_ms.ratio=1.1       in compare: B's median over A's, missed only beyond chance

Exit status: 0, or 1 if a target is missed, or 2 for a file or an option that cannot be used, or nothing to compare.`;

/**
 * The options of a Run, from the flags' values.
 * @param {Record<string, any>} values
 */
export const optionsOf = (values) => ({
  warmup: values.warmup ?? 0,
  since: values.since,
  until: values.until,
  minMeasured: values.minMeasured === undefined ? undefined : share(values.minMeasured),
  groupBy: values.groupBy
    ?.join(',')
    .split(',')
    .map((/** @type {string} */ field) => field.trim())
    .filter(Boolean),
  where: pairs('--where', 'labels.region=eu', values.where, (value) => value),
  targets: pairs('--target', 'perceived_ms.p95=1500', values.target, number),
  prices: pairs('--price', 'small=2.5,10', values.price, price),
});

/** @param {string} given */
function share(given) {
  const value = given.endsWith('%') ? (number(given.slice(0, -1)) ?? NaN) / 100 : (number(given) ?? NaN);
  return value >= 0 && value <= 1 ? value : refuse(`--min-measured is a share such as 0.9 or 90%, not "${given}".`);
}

/** @param {string} given */
function price(given) {
  const parts = given.split(',').map(number);
  const [input, output, cached] = parts;
  return parts.length >= 2 && parts.length <= 3 && !parts.includes(undefined) ? { input, output, cached } : undefined;
}

/**
 * With `sample`, the run keeps the few whole records that an overview draws. With `before`, it keeps the period before
 * `since`.
 * @type {(paths: string[], options: object, keep?: { sample: boolean, before?: boolean }) => Promise<any>}
 */
export async function readRun(paths, options, keep) {
  const run = new wasm.Run(JSON.stringify(options));
  if (keep?.sample) run.keepSample();
  if (keep?.before) run.keepPeriodBefore();
  return readFiles(run, paths);
}

/**
 * What the Wasm module's `print…` functions give, as JSON.
 * @typedef {object} Printout
 * @property {string} text
 * @property {'passed' | 'failed' | 'incomplete'} outcome
 * @property {number} exit_code
 * @property {string[]} reasons Why it did not pass.
 * @property {boolean} unclear The runs cannot tell whether the build is worse than its baseline.
 * @property {number | null} runs_needed About how many runs of each build could tell.
 */

/** @param {string} printout Its text is printed, and its verdict becomes the exit code. */
export function print(printout) {
  /** @type {Printout} */
  const { text, reasons, exit_code } = JSON.parse(printout);
  process.stdout.write(text);
  for (const reason of reasons) complain(reason, exit_code);
}
