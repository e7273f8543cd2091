// The command line of `probe`, checked before a browser starts.
import { readFileSync } from 'node:fs';
import { COMMON_FLAGS, number, refuse, wholeNumber } from '../arguments.js';
import { formatOf, optionsOf } from '../summaries.js';
import { DEFAULT_PROMPTS } from './prompts.js';

/** @typedef {ReturnType<typeof settingsOf>} Settings */

export const help = `streamgauge probe URL

Opens a chat app in a real browser, asks it questions, and says where the wait for each answer went.
Writes DIR/log.jsonl and DIR/report.html.

  --prompt TEXT            ask this; repeatable. Default: a fixed list of different questions
  --prompts FILE           ask each line of a text file
  --runs N                 answers to measure (default 5)
  --warmup N               answers to ask for first, and leave out (default 1)
  --fresh                  load the page again before each prompt
  --timeout SECONDS        the longest wait for the page, or for one answer (default 120)
  --out DIR                default streamgauge-probe
  --no-pictures            take no screenshots: no filmstrip, no extra prompt to film, no failure.png
  --format FORMAT          of what is printed: table (default) or markdown

  --input SELECTOR         the text box, if the wrong one is chosen
  --send SELECTOR          the control that sends a prompt, if it is not found
  --click SELECTOR         click this first, such as a chat's launcher; repeatable
  --watch                  open a window, and measure while you chat by hand
  --save-login FILE        as --watch; also saves the cookies and storage when you close the window
  --login FILE             start with those. Any Playwright storage state will do

  --phone                  a phone's screen, a CPU 4 times slower, and slow 4G
  --cpu N                  a CPU N times slower
  --browser PATH           Chrome, Edge or Chromium. Default: CHROME_PATH, else the one installed

  --target NAME=LIMIT      exit with 1 if it is missed, as in perceived_ms.p50=1500; repeatable
  --min-measured SHARE     a target misses unless this share of the runs has its figure; default 0.9
  --baseline LOG           compare with an earlier log; exit with 1 if the wait is clearly over 10% longer

Exit status: 0; 1 if a target is missed; 2 if the app could not be measured to the end; 130 after Ctrl-C.
`;

const [text, texts, on] = /** @type {const} */ ([
  { type: 'string' },
  { type: 'string', multiple: true },
  { type: 'boolean' },
]);

/** Those that say how to ask, which a person does under --watch. */
const ASKING = { prompt: texts, prompts: text, runs: text, warmup: text, fresh: on, send: text, click: texts };

export const flags = {
  ...ASKING,
  timeout: text,
  out: text,
  'no-pictures': on,
  format: COMMON_FLAGS.format,
  input: text,
  watch: on,
  'save-login': text,
  login: text,
  phone: on,
  cpu: text,
  browser: text,
  target: COMMON_FLAGS.target,
  'min-measured': text,
  baseline: text,
};

/** Lighthouse's slowdown from a desktop to a mid-range phone. */
const PHONE_CPU = 4;

/**
 * @param {Record<string, any>} values
 * @param {string[]} operands
 */
export function settingsOf(values, operands) {
  if (operands.length !== 1) refuse('probe takes one address, such as http://localhost:7860.');
  const watch = Boolean(values.watch || values['save-login']);
  const misplaced = watch && Object.keys(ASKING).find((flag) => flag in values);
  if (misplaced) refuse(`--${misplaced} does not go with --watch, where you do the asking.`);
  const runs = wholeNumber('--runs', values.runs ?? '5');
  if (runs === 0) refuse('--runs takes 1 or more.');
  const { targets, minMeasured } = optionsOf({ target: values.target, 'min-measured': values['min-measured'] });
  const ratio = Object.keys(targets).find(isRatio);
  if (ratio && !values.baseline) refuse(`The target ${ratio} needs --baseline.`);
  return {
    url: addressOf(operands[0]),
    watch,
    runs,
    warmup: wholeNumber('--warmup', values.warmup ?? '1'),
    prompts: promptsOf(values.prompt, values.prompts),
    fresh: Boolean(values.fresh),
    /** Set if the conversation outgrew the window part-way. */
    turnedFresh: false,
    timeout: atLeastOne('--timeout', values.timeout ?? '120') * 1000,
    out: /** @type {string} */ (values.out ?? 'streamgauge-probe'),
    pictures: !values['no-pictures'],
    format: formatOf(values.format, ['table', 'markdown']),
    input: /** @type {string | undefined} */ (values.input),
    send: /** @type {string | undefined} */ (values.send),
    clicks: /** @type {string[]} */ (values.click ?? []),
    login: values.login ? loginIn(values.login) : undefined,
    saveLogin: /** @type {string | undefined} */ (values['save-login']),
    phone: Boolean(values.phone),
    cpu: atLeastOne('--cpu', values.cpu ?? String(values.phone ? PHONE_CPU : 1)),
    browser: /** @type {string | undefined} */ (values.browser ?? process.env.CHROME_PATH),
    targets,
    minMeasured,
    baseline: /** @type {string | undefined} */ (values.baseline),
  };
}

/** @param {string} target */
export const isRatio = (target) => target.endsWith('.ratio');

/** @type {(flag: string, given: string) => number} */
function atLeastOne(flag, given) {
  const value = number(given) ?? 0;
  return value >= 1 && value < 1e6 ? value : refuse(`${flag} takes a number from 1, not "${given}".`);
}

/** @param {string} given As a person would type it, perhaps with no scheme. */
function addressOf(given) {
  const isLocal = /^(localhost|[\d.]+|\[[^\]]*\])(?![\w.-])|^[^/]*:\d/.test(given);
  const address = given.includes('://') ? given : `${isLocal ? 'http' : 'https'}://${given}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol.match(/^https?:$/) ? url : refuse(`"${given}" is not an http or https address.`);
}

/** @type {(given: string[] | undefined, file: string | undefined) => string[]} */
function promptsOf(given = [], file) {
  if (given.some((prompt) => !prompt.trim())) refuse('--prompt takes some text.');
  const lines = file
    ? textIn('--prompts', file)
        .split(/\r\n?|\n/)
        .map((line) => line.trim())
        .filter(Boolean)
    : [];
  if (file && lines.length === 0) throw new Error(`--prompts ${file}: there are no prompts in it.`);
  return given.length + lines.length > 0 ? [...given, ...lines] : DEFAULT_PROMPTS;
}

/** @param {string} file */
function loginIn(file) {
  const json = textIn('--login', file);
  try {
    const { cookies = [], origins = [] } = JSON.parse(json);
    if (Array.isArray(cookies) && Array.isArray(origins)) return { cookies, origins };
  } catch {
    // The parser's message would quote the file, which holds credentials.
  }
  throw new Error(`--login ${file}: this is not a saved login. Make one with --save-login.`);
}

/** @type {(flag: string, file: string) => string} */
function textIn(flag, file) {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (/** @type {any} */ error) {
    const cause = error instanceof TypeError ? 'this is not UTF-8 text. Save it as UTF-8' : error.message;
    throw new Error(`${flag} ${file}: ${cause}.`, { cause: error });
  }
}
