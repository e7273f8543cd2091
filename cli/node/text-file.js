import { readFileSync } from 'node:fs';
import { causeOf } from './files.js';

/**
 * Reads the text file that an option names. Windows PowerShell and Notepad may save it as UTF-16.
 * No error repeats the path, since what was given in its place may be the content, with its credentials.
 * @type {(flag: string, path: string) => string}
 */
export function readText(flag, path) {
  const bytes = readBytes(flag, path);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Error(`${flag}: the file is not UTF-8 or UTF-16 text. Save it as UTF-8.`, { cause: error });
  }
}

/** @type {(flag: string, path: string) => Buffer} A path of - is standard input. */
export function readBytes(flag, path) {
  try {
    return readFileSync(path === '-' ? process.stdin.fd : path);
  } catch (error) {
    throw new Error(`${flag} takes a file, and this one cannot be read: ${causeOf(error)}.`, { cause: error });
  }
}
