// Appending to a file that other collectors may be appending to, and that a crash may have left with a torn line.
//
// There is no lock. Each batch is one write in append mode, which the system does not interleave with another. So once
// it has returned, an unfinished line right before it can never be finished, and is overwritten with spaces. Cutting
// the file instead could cut what another collector has acknowledged since.
import { open, truncate } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { warn } from '../terminal.js';

/** @typedef {import('node:fs/promises').FileHandle} FileHandle */

const LINE_FEED = 10;
const SEARCH_BYTES = 1 << 16;
/** An unfinished line that has not grown in this time is no longer being written. */
const ABANDONED_AFTER_MS = 1000;

/** Gives a function that appends whole lines, and resolves once they are on disk. Call it once at a time. */
export function appender() {
  let last = { path: '', end: 0, isShared: false };

  /** @type {(path: string, text: string) => Promise<void>} */
  const append = (path, text) =>
    // The file is opened anew each time, so that it may be moved or compressed meanwhile.
    using(path, 'a+', async (file) => {
      const { size } = await file.stat();
      const isShared = last.path === path && (last.isShared || last.end !== size);
      last = { path, end: size, isShared };
      // An editor may have saved the file without its last line feed.
      const lacksLineFeed = isJson(await lineBefore(file, size));
      const bytes = Buffer.from(lacksLineFeed ? `\n${text}` : text);

      const { bytesWritten } = await file.write(bytes);
      last.end += bytesWritten;
      if (bytesWritten < bytes.length) {
        // A short write does not say why, and one more byte does.
        const cause = await file.write(' ').then(
          () => new Error('the write was cut short'),
          (error) => error,
        );
        // By its path, since Windows cannot truncate a file that was opened to append.
        if (!isShared && (await file.stat()).size === last.end) await truncate(path, (last.end = size));
        throw cause;
      }

      const end = (await file.stat()).size;
      const start = end === last.end ? size : size + (await read(file, size, end)).indexOf(bytes);
      if (!lacksLineFeed && start >= size) await blankLineBefore(file, path, start);
      await file.datasync();
      if (size === 0) await syncFolder(dirname(path));
    });
  return append;
}

/** @param {string} path Mends a file that may get no further append, as when a collector crashed yesterday. */
export const mend = (path) =>
  using(path, 'r', async (file) => {
    const { size } = await file.stat();
    const line = await lineBefore(file, size);
    if (isBlank(line) || isJson(line)) return;
    await sleep(ABANDONED_AFTER_MS);
    if ((await file.stat()).size === size) await blankLineBefore(file, path, size);
  });

/** @type {(file: FileHandle, path: string, end: number) => Promise<void>} */
async function blankLineBefore(file, path, end) {
  const line = await lineBefore(file, end);
  if (isBlank(line)) return;
  // A handle in append mode cannot write anywhere but at the end.
  await using(path, 'r+', async (writable) => {
    if ((await writable.stat()).ino !== (await file.stat()).ino) throw new Error('the file was replaced');
    await writable.write(Buffer.alloc(line.length, ' '), 0, line.length, end - line.length);
  });
  warn(`${basename(path)}: blanked an unfinished line of ${line.length} bytes, which was never acknowledged`);
}

/** @type {(file: FileHandle, end: number) => Promise<Buffer>} The bytes between the last line feed and `end`. */
async function lineBefore(file, end) {
  const pieces = [];
  // The last byte alone nearly always settles it.
  for (let to = end, most = 1; to > 0; to -= most, most = SEARCH_BYTES) {
    const piece = await read(file, Math.max(0, to - most), to);
    pieces.unshift(piece.subarray(piece.lastIndexOf(LINE_FEED) + 1));
    if (piece.includes(LINE_FEED)) break;
  }
  return Buffer.concat(pieces);
}

/** @type {(file: FileHandle, from: number, to: number) => Promise<Buffer>} */
const read = async (file, from, to) =>
  (await file.read(Buffer.alloc(Math.max(0, to - from)), { position: from })).buffer;

/** @type {<T>(path: string, flags: string, work: (file: FileHandle) => Promise<T>) => Promise<T>} */
async function using(path, flags, work) {
  const file = await open(path, flags);
  return work(file).finally(() => file.close());
}

/** @param {Buffer} line */
const isBlank = (line) => line.toString().trim() === '';

/** @param {Buffer} line */
function isJson(line) {
  try {
    return Boolean(JSON.parse(line.toString()));
  } catch {
    return false;
  }
}

/**
 * A new file's name is on disk only once its folder is. Windows cannot sync a folder.
 * @param {string} folder
 */
async function syncFolder(folder) {
  if (process.platform !== 'win32') await using(folder, 'r', (handle) => handle.sync());
}
