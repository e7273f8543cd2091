// A probe's pictures, which it saves beside its log so that a later comparison can show them.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** @typedef {{ ms: number, jpeg: string, mark?: string, spare?: boolean }} Picture */

export const PICTURES_FILE = 'pictures.json';

/**
 * None unless the path is a probe's folder or the log in one.
 * @type {(path: string) => Picture[]}
 */
export function picturesBeside(path) {
  const file = join(basename(path) === 'log.jsonl' ? dirname(path) : path, PICTURES_FILE);
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
  } catch (/** @type {any} */ error) {
    throw new Error(`${file}: ${error.message}`, { cause: error });
  }
}
