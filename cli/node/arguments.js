// Readers for the values of options.
import { InvalidArgumentError, Option } from 'commander';

/** @type {(problem: string) => never} */
export const refuse = (problem) => {
  throw new Error(`${problem} See streamgauge --help.`);
};

/** @type {(text: string, earlier?: string[]) => string[]} For an option that may be given several times. */
export const repeatable = (text, earlier = []) => [...earlier, text];

/** @type {(least?: number, most?: number) => (text: string) => number} */
export const wholeNumber =
  (least = 0, most = Infinity) =>
  (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It takes a whole number from ${least}${most < Infinity ? ` to ${most}` : ''}.`);
  };

/** @param {string[]} formats The first is the default. */
export function formatOption(formats) {
  const option = new Option('--format <FORMAT>', 'of what is printed').choices(formats).default(formats[0]);
  const choose = /** @type {(text: string) => string} */ (option.parseArg);
  return option.argParser((text) => choose(text === 'md' ? 'markdown' : text));
}

/** For a command that listens. */
export const portOption = () =>
  new Option('--port <N>', 'the port to listen on').argParser(wholeNumber(0, 65_535)).default(0, 'any free port');

/** @param {string} text */
export const number = (text) => (text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined);

/**
 * Reads a repeatable NAME=VALUE flag. `read` gives undefined for a value that it cannot use.
 * @template T
 * @param {string} flag
 * @param {string} example
 * @param {string[] | undefined} given
 * @param {(value: string) => T | undefined} read
 * @returns {Record<string, T>}
 */
export function pairs(flag, example, given, read) {
  const entries = new Map();
  for (const pair of given ?? []) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (entries.has(name)) refuse(`${flag} names ${name} twice.`);
    entries.set(name, (name && read(value)) ?? refuse(`${flag} is written like ${example}, not "${pair}".`));
  }
  return Object.fromEntries(entries);
}
