import { parseArgs } from 'node:util';

const FLAGS = /** @type {const} */ ({
  'format': { type: 'string' },
  'all': { type: 'boolean' },
  'target': { type: 'string', multiple: true },
  'warmup': { type: 'string' },
  'where': { type: 'string', multiple: true },
  'group-by': { type: 'string', multiple: true },
  'price': { type: 'string', multiple: true },
  'help': { type: 'boolean', short: 'h' },
  'version': { type: 'boolean', short: 'v' },
});

const SHARED_FLAGS = ['format', 'all', 'target', 'warmup', 'where'];

/** Each command, and the flags that it takes. */
const COMMANDS = new Map([
  ['report', [...SHARED_FLAGS, 'group-by', 'price']],
  ['compare', SHARED_FLAGS],
  ['otlp', []],
  ['trace', []],
]);

const FORMATS = new Map([['table', 'table'], ['markdown', 'markdown'], ['md', 'markdown'], ['json', 'json']]);

/** @type {(problem: string) => never} */
const refuse = (problem) => {
  throw new Error(`${problem} See streamgauge --help.`);
};

/**
 * Throws an error that says what is wrong with the command line.
 * @param {string[]} args
 */
export function parseCommandLine(args) {
  const { values, positionals } = split(args);
  const [first, ...files] = positionals;
  const command = values.version ? 'version' : values.help || args.length === 0 ? 'help' : first;
  if (command !== 'help' && command !== 'version') checkCommand(command, files, Object.keys(values));
  const { format = 'table', warmup = '0' } = values;
  if (!/^\d{1,9}$/.test(warmup)) refuse(`--warmup takes a whole number, not "${warmup}".`);
  return {
    command,
    files,
    format: FORMATS.get(format) ?? refuse(`--format is table, markdown or json, not "${format}".`),
    all: values.all ?? false,
    options: {
      warmup: Number(warmup),
      groupBy: values['group-by']?.join(',').split(',').map((field) => field.trim()).filter(Boolean),
      where: pairs('--where', 'labels.region=eu', values.where, (value) => value),
      targets: pairs('--target', 'first_visible_ms.p95=1000', values.target, number),
      prices: pairs('--price', 'small=2.5,10', values.price, price),
    },
  };
}

/** @param {string[]} args */
function split(args) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    // Node goes on to advise on file names that start with a dash, which is rarely the mistake.
    return refuse(`${/** @type {Error} */ (error).message.split(/\.\s/)[0]}.`);
  }
}

/** @type {(command: string | undefined, files: string[], flags: string[]) => void} */
function checkCommand(command = '', files, flags) {
  const allowed = COMMANDS.get(command) ?? refuse(`The command is report, compare, otlp or trace, not "${command}".`);
  const misplaced = flags.find((flag) => !allowed.includes(flag));
  if (misplaced) refuse(`${command} does not take --${misplaced}.`);
  if (command === 'compare' && files.length !== 2) refuse(`compare takes two files, not ${files.length}.`);
  if (files.length === 0) refuse(`${command} needs a file, or - for standard input.`);
}

/**
 * Reads a repeatable NAME=VALUE flag. `read` gives undefined for a value that it cannot use.
 * @template T
 * @param {string} flag
 * @param {string} example
 * @param {string[] | undefined} given
 * @param {(value: string) => T | undefined} read
 * @returns {Record<string, T>}
 */
function pairs(flag, example, given, read) {
  const entries = new Map();
  for (const pair of given ?? []) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (entries.has(name)) refuse(`${flag} names ${name} twice.`);
    entries.set(name, (name && read(value)) ?? refuse(`${flag} is written like ${example}, not "${pair}".`));
  }
  return Object.fromEntries(entries);
}

/** @param {string} text */
const number = (text) => (text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined);

/** @param {string} text */
function price(text) {
  const parts = text.split(',').map(number);
  const [input, output, cached] = parts;
  return parts.length >= 2 && parts.length <= 3 && !parts.includes(undefined) ? { input, output, cached } : undefined;
}
