import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { PICTURES_FILE } from './pictures.js';
import { showProgress } from './progress.js';
import { pause, warn } from './terminal.js';
import wasm from './wasm.js';

/**
 * @typedef {object} Log
 * @property {string} name What a message calls it.
 * @property {string} path
 * @property {number} size When it was listed, and so how much of it is read. Infinity for a pipe.
 */

const STANDARD_INPUT = 0;

export const CAPTURE_FILE = /^capture(-\d+)?\.jsonl\.gz$/;

/**
 * The logs at these paths, with those of a folder and its subfolders in the order of their names.
 * @type {(paths: string[]) => Log[]}
 */
export const listLogs = (paths) =>
  paths.flatMap((path) =>
    about(path, () => {
      if (path === '-') return [{ name: 'standard input', path, size: Infinity }];
      if (!statSync(path).isDirectory()) return [logAt(path)];
      const logs = logsIn(path);
      if (logs.length === 0) throw new Error('the folder has no .jsonl, .ndjson, .csv or .tsv file, gzipped or not');
      return logs;
    }),
  );

/** @param {string} path */
function logAt(path) {
  const stats = statSync(path);
  return { name: path, path, size: stats.isFile() ? stats.size : Infinity };
}

/** @type {(folder: string) => Log[]} */
function logsIn(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  const hasOwnLog = ['log.jsonl', 'report.html'].every((own) => entries.some(({ name }) => name === own));
  return entries
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : logsIn(path);
      // Beside a probe's own log, these are another build's records and no records at all.
      if (hasOwnLog && (entry.name === 'baseline.jsonl' || CAPTURE_FILE.test(entry.name))) return [];
      if (wasm.isLogName(entry.name)) return [logAt(path)];
      if (entry.name !== PICTURES_FILE && /\.(json|log)(\.gz)?$/i.test(entry.name))
        warn(`${path}: passed over. If it is a log, name it on its own.`);
      return [];
    });
}

/**
 * Reads logs into a Run or an export, and returns that.
 * @param {any} handle
 * @param {string[]} paths
 */
export const readFiles = async (handle, paths) => readLogs(handle, listLogs(paths));

/** @type {(handle: any, logs: Log[]) => any} */
export function readLogs(handle, logs) {
  const progress = showProgress(logs.reduce((bytes, log) => bytes + log.size, 0));
  try {
    for (const log of logs) {
      const cut = withBytes(log, (fill) =>
        handle.read({ fill: (/** @type {Uint8Array} */ into) => progress.add(fill(into)) }),
      );
      if (!cut) continue;
      progress.clear();
      warn(`${log.name}: ${cut}. What comes before that was read.`);
    }
  } finally {
    progress.clear();
  }
  const names = logs.length > 3 ? `${logs.length} files` : logs.map((log) => log.name).join(', ');
  if (handle.records === 0) throw new Error(`${names}: there are no records`);
  return handle;
}

/**
 * Hands `read` a function that fills a buffer with the log's next bytes, and gives their number.
 * @template T
 * @param {Log} log
 * @param {(fill: (buffer: Uint8Array) => number) => T} read
 */
export const withBytes = ({ name, path, size }, read) =>
  about(name, () => {
    const file = path === '-' ? STANDARD_INPUT : openSync(path, 'r');
    let left = size;
    const result = read((buffer) => {
      const filled = fill(file, buffer.subarray(0, Math.min(buffer.length, left)));
      left -= filled;
      return filled;
    });
    if (file !== STANDARD_INPUT) closeSync(file);
    return result;
  });

/**
 * Puts the file's name before the cause of a failure.
 * @type {<T>(name: string, work: () => T) => T}
 */
function about(name, work) {
  try {
    return work();
  } catch (/** @type {any} */ error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    throw new Error(`${error.path ?? name}: ${causeOf(error)}`, { cause: error });
  }
}

/** @param {any} error */
export const causeOf = (error) => getSystemErrorMap().get(error.errno)?.[1] ?? error.message;

/** @type {(file: number, buffer: Uint8Array) => number} */
function fill(file, buffer) {
  for (;;) {
    try {
      return readSync(file, buffer);
    } catch (/** @type {any} */ error) {
      // Windows ends a pipe with an error.
      if (error.code === 'EOF') return 0;
      if (error.code !== 'EAGAIN') throw new Error(causeOf(error), { cause: error });
      pause();
    }
  }
}
