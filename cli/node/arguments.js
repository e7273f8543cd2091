import { parseArgs } from 'node:util';

/** @typedef {NonNullable<import('node:util').ParseArgsConfig['options']>} Flags */

/** @satisfies {Flags} Known before the command is, so they may stand before its name. */
export const COMMON_FLAGS = /** @type {const} */ ({
  format: { type: 'string' },
  all: { type: 'boolean' },
  target: { type: 'string', multiple: true },
  warmup: { type: 'string' },
  where: { type: 'string', multiple: true },
  'group-by': { type: 'string', multiple: true },
  price: { type: 'string', multiple: true },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
});

/** @type {(problem: string) => never} */
export const refuse = (problem) => {
  throw new Error(`${problem} See streamgauge --help.`);
};

/** @param {string[]} words */
export const oneOf = (words) => `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;

/** @param {string[]} args */
export function commandIn(args) {
  const { values, positionals } = parseArgs({ args, options: COMMON_FLAGS, strict: false });
  const asksForHelp = positionals[0] === 'help';
  return {
    name: positionals[asksForHelp ? 1 : 0] ?? '',
    wantsHelp: asksForHelp || Boolean(values.help) || args.length === 0,
    wantsVersion: Boolean(values.version) || positionals[0] === 'version',
  };
}

/** @type {(name: string, args: string[], flags: Flags) => { values: object, operands: string[] }} */
export function parseFlags(name, args, flags) {
  let parsed;
  try {
    parsed = parseArgs({ args, options: { ...COMMON_FLAGS, ...flags }, allowPositionals: true });
  } catch (error) {
    // Node goes on to advise on file names that start with a dash, which is rarely the mistake.
    return refuse(`${/** @type {Error} */ (error).message.split(/\.\s/)[0]}.`);
  }
  const misplaced = Object.keys(parsed.values).find((flag) => !(flag in flags));
  if (misplaced) refuse(`${name} does not take --${misplaced}.`);
  return { values: parsed.values, operands: parsed.positionals.slice(1) };
}

/** @type {(flag: string, text: string) => number} */
export const wholeNumber = (flag, text) =>
  /^\d{1,9}$/.test(text) ? Number(text) : refuse(`${flag} takes a whole number, not "${text}".`);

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
