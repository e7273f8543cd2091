// The command line of `probe`, checked before a browser starts.
import { Command, Option } from 'commander';
import { formatOption, refuse, repeatable, wholeNumber } from '../arguments.js';
import { addressOf } from '../driver/address.js';
import { driverSettingsOf, withDriverOptions } from '../driver/options.js';
import { optionsOf } from '../summaries.js';
import { readText } from '../text-file.js';
import { DEFAULT_PROMPTS } from './prompts.js';

/** @typedef {ReturnType<typeof settingsOf>} Settings */

const RUNS = 5;
const PAIRS = 10;
/** How many times as many pairs may be asked for while the result is unclear. */
const MOST_BATCHES = 3;

export const command = withDriverOptions(new Command('probe'), 120)
  .summary('measure a chat app in a real browser')
  .description(
    'Opens a chat app in a real browser, asks it questions, and says where the wait for each answer went. ' +
      'Writes DIR/log.jsonl and DIR/report.html.',
  )
  .optionsGroup('Asking:')
  .option('--prompt <TEXT>', 'ask this; repeatable (default: a fixed list of different questions)', repeatable)
  .option('--prompts <FILE>', 'ask each line of a text file')
  .option('--runs <N>', `answers to measure (default: ${RUNS}, or ${PAIRS} with --against)`, wholeNumber(1))
  .option('--warmup <N>', 'answers to ask for first, and leave out', wholeNumber(), 1)
  .option('--fresh', 'load the page again before each prompt')
  .addOption(byHand('--watch', 'open a window, and measure while you chat by hand'))
  .addOption(byHand('--save-login <FILE>', 'as --watch; also saves the cookies and storage when you close the window'))
  .optionsGroup('Results:')
  .option('--out <DIR>', 'where the files go', 'streamgauge-probe')
  .option('--no-pictures', 'take no screenshots: no filmstrip, no extra prompt to film, no failure.png')
  .option('--save-capture', 'write DIR/capture.jsonl.gz for streamgauge analyze. It holds the conversation')
  .addOption(formatOption(['table', 'markdown', 'json']))
  .option('--target <NAME=LIMIT>', 'exit with 1 if it is missed, as in perceived_ms.p50=1500; repeatable', repeatable)
  .option('--min-measured <SHARE>', 'a target misses unless this share of the runs has its figure (default: 0.9)')
  .option('--baseline <LOG>', 'compare with an earlier log; exit with 1 if the wait is clearly over 10% longer')
  .addOption(
    new Option('--against <URL>', "as --baseline, but ask the baseline's running build each prompt too").conflicts(
      'baseline',
    ),
  )
  .option(
    '--max-runs <N>',
    `with --against, the most pairs while it is unclear (default: ${MOST_BATCHES} times --runs)`,
    wholeNumber(1),
  )
  .addHelpText(
    'after',
    '\nExit status: 0; 1 if a target is missed; 2 if the app could not be measured to the end; 130 after Ctrl-C.',
  );

/** @type {(flags: string, description: string) => Option} With these a person asks, so the options for asking do not apply. */
function byHand(flags, description) {
  return new Option(flags, description).conflicts([
    'prompt',
    'prompts',
    'runs',
    'warmup',
    'fresh',
    'send',
    'click',
    'against',
  ]);
}

/**
 * @param {string} address
 * @param {Record<string, any>} values
 */
export function settingsOf(address, values) {
  const { targets, minMeasured } = optionsOf(values);
  const ratio = Object.keys(targets).find(isRatio);
  if (ratio && !values.baseline && !values.against) refuse(`The target ${ratio} needs --baseline or --against.`);
  /** @type {number} */
  const runs = values.runs ?? Math.min(values.against ? PAIRS : RUNS, values.maxRuns ?? Infinity);
  if (values.maxRuns && !values.against) refuse('--max-runs needs --against.');
  if (values.maxRuns < runs) refuse('--max-runs cannot be less than --runs.');
  return {
    ...driverSettingsOf(values),
    address: addressOf(address),
    against: values.against === undefined ? undefined : addressOf(values.against),
    /** It rises, up to `mostRuns`, while two builds cannot be told apart. */
    runs,
    mostRuns: /** @type {number} */ (values.maxRuns ?? (values.against ? runs * MOST_BATCHES : runs)),
    warmup: /** @type {number} */ (values.warmup),
    prompts: promptsOf(values.prompt, values.prompts),
    fresh: Boolean(values.fresh),
    /** Set if the conversation outgrew the window part-way. */
    turnedFresh: false,
    out: /** @type {string} */ (values.out),
    keepCapture: Boolean(values.saveCapture),
    pictures: Boolean(values.pictures),
    format: /** @type {string} */ (values.format),
    saveLogin: /** @type {string | undefined} */ (values.saveLogin),
    targets,
    minMeasured,
    baseline: /** @type {string | undefined} */ (values.baseline),
  };
}

/** @param {string} target */
const isRatio = (target) => target.endsWith('.ratio');

/** @type {(given: string[] | undefined, file: string | undefined) => string[]} */
function promptsOf(given = [], file) {
  if (given.some((prompt) => !prompt.trim())) refuse('--prompt takes some text.');
  const lines = file
    ? readText('--prompts', file)
        .split(/\r\n?|\n/)
        .map((line) => line.trim())
        .filter(Boolean)
    : [];
  if (file && lines.length === 0) throw new Error(`--prompts ${file}: there are no prompts in it.`);
  return given.length + lines.length > 0 ? [...given, ...lines] : DEFAULT_PROMPTS;
}
