import { readFileSync } from 'node:fs';
import { causeOf } from './files.js';

/** @param {Buffer} bytes Windows PowerShell and Notepad may save a file as UTF-16. */
export function decodeText(bytes) {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/**
 * Reads the text file that an option names.
 * No error repeats the path, since what was given in its place may be the content, with its credentials.
 * @type {(flag: string, path: string) => string}
 */
export function readText(flag, path) {
  const bytes = readBytes(flag, path);
  try {
    return decodeText(bytes);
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
