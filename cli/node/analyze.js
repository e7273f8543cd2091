import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Command } from 'commander';
import { causeOf } from './files.js';
import { progress, warn } from './terminal.js';
import { decodeText } from './text-file.js';
import wasm from './wasm.js';

/** A page keeps 32 MB of events, which take more room once they are written out. */
const MOST_BYTES = 2 ** 27;
const GZIP_MAGIC = '1f8b';

export default new Command('analyze')
  .description('print the records of a saved capture as JSONL')
  .argument('<CAPTURE>', 'a file from probe --save-capture or gauge.capture(), gzipped or not; - is standard input')
  .option('--explain', 'say on standard error which rule took or refused each text')
  .action(run);

/** @type {(path: string, flags: { explain?: boolean }) => void} */
function run(path, { explain = false }) {
  try {
    const { records, explanations, caveats } = wasm.analyze(read(path), explain);
    explanations.forEach(progress);
    caveats.forEach(warn);
    if (records.length === 0) warn(`this capture gives no record.${explain ? '' : ' To see why, add --explain.'}`);
    process.stdout.write(records.map((/** @type {string} */ line) => `${line}\n`).join(''));
  } catch (/** @type {any} */ error) {
    throw new Error(`${path}: ${describe(error)}`, { cause: error });
  }
}

/** @param {string} path */
function read(path) {
  const stored = readFileSync(path === '-' ? process.stdin.fd : path);
  const bytes =
    stored.toString('hex', 0, 2) === GZIP_MAGIC ? gunzipSync(stored, { maxOutputLength: MOST_BYTES }) : stored;
  if (bytes.length > MOST_BYTES) throw new RangeError();
  return decodeText(bytes);
}

/** @param {any} error */
function describe(error) {
  if (error instanceof RangeError) return 'This is not a capture: it holds more than 128 MB.';
  if (error.code === 'Z_BUF_ERROR') return 'This capture is cut short. Save or copy it again.';
  if (error.code?.startsWith('Z_')) return `This capture is damaged: ${error.message}`;
  return error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'This is not a capture: it is not text.' : causeOf(error);
}
