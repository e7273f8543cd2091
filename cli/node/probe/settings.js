// The command line of `probe`, checked before a browser starts.
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { formatOption, number, refuse, repeatable, wholeNumber } from '../arguments.js';
import { optionsOf } from '../summaries.js';
import { DEFAULT_PROMPTS } from './prompts.js';

/** @typedef {ReturnType<typeof settingsOf>} Settings */

export const command = new Command('probe')
  .summary('measure a chat app in a real browser')
  .description(
    'Opens a chat app in a real browser, asks it questions, and says where the wait for each answer went. ' +
      'Writes DIR/log.jsonl and DIR/report.html.',
  )
  .argument('<URL>', "the chat's address, such as http://localhost:7860")
  .optionsGroup('Asking:')
  .option('--prompt <TEXT>', 'ask this; repeatable (default: a fixed list of different questions)', repeatable)
  .option('--prompts <FILE>', 'ask each line of a text file')
  .option('--runs <N>', 'answers to measure', wholeNumber(1), 5)
  .option('--warmup <N>', 'answers to ask for first, and leave out', wholeNumber(), 1)
  .option('--fresh', 'load the page again before each prompt')
  .addOption(byHand('--watch', 'open a window, and measure while you chat by hand'))
  .addOption(byHand('--save-login <FILE>', 'as --watch; also saves the cookies and storage when you close the window'))
  .optionsGroup('The app:')
  .option('--input <SELECTOR>', 'the text box, if the wrong one is chosen')
  .option('--send <SELECTOR>', 'the control that sends a prompt, if it is not found')
  .option('--click <SELECTOR>', "click this first, such as a chat's launcher; repeatable", repeatable)
  .option('--login <FILE>', 'start with a login that --save-login saved. Any Playwright storage state will do')
  .option('--timeout <SECONDS>', 'the longest wait for the page, or for one answer (default: 120)')
  .optionsGroup('The browser:')
  .option('--phone', "a phone's screen, a CPU 4 times slower, and slow 4G")
  .option('--cpu <N>', 'a CPU N times slower')
  .addOption(new Option('--browser <PATH>', 'Chrome, Edge or Chromium; else the one installed').env('CHROME_PATH'))
  .optionsGroup('Results:')
  .option('--out <DIR>', 'where the files go', 'streamgauge-probe')
  .option('--no-pictures', 'take no screenshots: no filmstrip, no extra prompt to film, no failure.png')
  .addOption(formatOption(['table', 'markdown']))
  .option('--target <NAME=LIMIT>', 'exit with 1 if it is missed, as in perceived_ms.p50=1500; repeatable', repeatable)
  .option('--min-measured <SHARE>', 'a target misses unless this share of the runs has its figure (default: 0.9)')
  .option('--baseline <LOG>', 'compare with an earlier log; exit with 1 if the wait is clearly over 10% longer')
  .addHelpText(
    'after',
    '\nExit status: 0; 1 if a target is missed; 2 if the app could not be measured to the end; 130 after Ctrl-C.',
  );

/** @type {(flags: string, description: string) => Option} With these a person asks, so the options for asking do not apply. */
function byHand(flags, description) {
  return new Option(flags, description).conflicts(['prompt', 'prompts', 'runs', 'warmup', 'fresh', 'send', 'click']);
}

/** Lighthouse's slowdown from a desktop to a mid-range phone. */
const PHONE_CPU = 4;

/**
 * @param {string} address
 * @param {Record<string, any>} values
 */
export function settingsOf(address, values) {
  const { targets, minMeasured } = optionsOf(values);
  const ratio = Object.keys(targets).find(isRatio);
  if (ratio && !values.baseline) refuse(`The target ${ratio} needs --baseline.`);
  return {
    url: addressOf(address),
    watch: Boolean(values.watch || values.saveLogin),
    runs: /** @type {number} */ (values.runs),
    warmup: /** @type {number} */ (values.warmup),
    prompts: promptsOf(values.prompt, values.prompts),
    fresh: Boolean(values.fresh),
    /** Set if the conversation outgrew the window part-way. */
    turnedFresh: false,
    timeout: atLeastOne('--timeout', values.timeout ?? '120') * 1000,
    out: /** @type {string} */ (values.out),
    pictures: Boolean(values.pictures),
    format: /** @type {string} */ (values.format),
    input: /** @type {string | undefined} */ (values.input),
    send: /** @type {string | undefined} */ (values.send),
    clicks: /** @type {string[]} */ (values.click ?? []),
    login: values.login ? loginIn(values.login) : undefined,
    saveLogin: /** @type {string | undefined} */ (values.saveLogin),
    phone: Boolean(values.phone),
    cpu: atLeastOne('--cpu', values.cpu ?? String(values.phone ? PHONE_CPU : 1)),
    browser: /** @type {string | undefined} */ (values.browser),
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
