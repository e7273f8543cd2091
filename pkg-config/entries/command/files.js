import { closeSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { refuse } from './arguments.js';

const STANDARD_INPUT = 0;

/** How long to wait for a pipe that has nothing yet. */
const RETRY_MS = 5;

/** @type {(command: string, paths: string[]) => void} */
export function requireFiles(command, paths) {
  if (paths.length === 0) refuse(`${command} needs a file, or - for standard input.`);
}

/**
 * Reads logs into a Run or an Export, and returns that.
 * @param {any} handle
 * @param {string[]} paths
 */
export async function readFiles(handle, paths) {
  let records = 0;
  for (const path of paths) {
    try {
      const file = path === '-' ? STANDARD_INPUT : openSync(path, 'r');
      records = handle.read({ fill: (/** @type {Uint8Array} */ buffer) => fill(file, buffer) });
      if (file !== STANDARD_INPUT) closeSync(file);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      throw new Error(`${nameOf(path)}: ${causeOf(error)}`, { cause: error });
    }
  }
  if (records === 0) throw new Error(`${paths.map(nameOf).join(', ')}: there are no records`);
  return handle;
}

/** @param {string} path */
const nameOf = (path) => (path === '-' ? 'standard input' : path);

/** @param {any} error */
const causeOf = (error) =>
  error.code === 'EISDIR' ? 'a folder, not a file' : (getSystemErrorMap().get(error.errno)?.[1] ?? error.message);

/** @type {(file: number, buffer: Uint8Array) => number} */
function fill(file, buffer) {
  for (;;) {
    try {
      return readSync(file, buffer);
    } catch (/** @type {any} */ error) {
      // Windows ends a pipe with an error.
      if (error.code === 'EOF') return 0;
      if (error.code !== 'EAGAIN') throw new Error(causeOf(error), { cause: error });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
