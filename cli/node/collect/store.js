// One JSONL file for each UTC day, appended to so that what was acknowledged outlives a crash.
import { access, constants, mkdir, open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { warn } from '../terminal.js';

/** @typedef {{ append(lines: string): Promise<void> }} Store `append` resolves once the lines are on disk. */
/** @typedef {import('node:fs/promises').FileHandle} FileHandle */

const DAY_FILE = /^(\d{4}-\d\d-\d\d)\.jsonl(\.gz)?$/;
const MS_PER_DAY = 86_400_000;
const LINE_FEED = 10;
const SEARCH_BYTES = 1 << 16;

/** @type {(folder: string) => Promise<Store>} */
export async function openStore(folder) {
  await mkdir(folder, { recursive: true });
  await access(folder, constants.W_OK);
  // Only the newest file can have been cut by a crash, and if its day is over no append will mend it.
  const newest = (await readdir(folder))
    .filter((name) => DAY_FILE.test(name) && !name.endsWith('.gz'))
    .sort()
    .at(-1);
  if (newest) await appendDurably(folder, newest, '').catch((error) => warn(`${newest}: ${error.message}`));

  /** @type {{ lines: string[], written: Promise<void> } | undefined} */
  let waiting;
  let idle = Promise.resolve();
  return {
    // All that arrives during one write goes into the next, so a slow disk costs delay and not throughput.
    append(lines) {
      if (!waiting) {
        /** @type {string[]} */
        const batch = [];
        const written = idle.then(() => {
          waiting = undefined;
          return appendDurably(folder, `${new Date().toISOString().slice(0, 10)}.jsonl`, batch.join(''));
        });
        waiting = { lines: batch, written };
        idle = written.catch(() => {});
      }
      waiting.lines.push(lines);
      return waiting.written;
    },
  };
}

/**
 * The file is opened anew each time, so that it may be moved or compressed meanwhile.
 * @type {(folder: string, name: string, text: string) => Promise<void>}
 */
async function appendDurably(folder, name, text) {
  const file = await open(join(folder, name), 'a+');
  try {
    const size = await mendLastLine(file, name);
    try {
      await file.appendFile(text);
      await file.datasync();
      if (size === 0) await syncFolder(folder);
    } catch (error) {
      // The sender will try again. If this fails too, the next append mends the file.
      await file.truncate(size).catch(() => {});
      throw error;
    }
  } finally {
    await file.close();
  }
}

/**
 * Makes the file end with a whole line, and gives its size. A line that was cut was never acknowledged.
 * @type {(file: FileHandle, name: string) => Promise<number>}
 */
async function mendLastLine(file, name) {
  const { size } = await file.stat();
  const start = await startOfLastLine(file, size);
  if (start === size) return size;
  const { buffer } = await file.read(Buffer.alloc(size - start), 0, size - start, start);
  if (isJson(buffer.toString())) {
    await file.appendFile('\n');
    return size + 1;
  }
  await file.truncate(start);
  warn(`${name}: removed an unfinished last line of ${size - start} bytes, which was never acknowledged`);
  return start;
}

/** @type {(file: FileHandle, size: number) => Promise<number>} */
async function startOfLastLine(file, size) {
  // The last byte alone nearly always settles it.
  for (let end = size, most = 1; end > 0; end -= most, most = SEARCH_BYTES) {
    const start = Math.max(0, end - most);
    const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
    if (buffer.includes(LINE_FEED)) return start + buffer.lastIndexOf(LINE_FEED) + 1;
  }
  return 0;
}

/** @param {string} text */
function isJson(text) {
  try {
    return Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

/**
 * A new file's name is on disk only once its folder is. Windows cannot sync a folder.
 * @param {string} folder
 */
async function syncFolder(folder) {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

/** @type {(folder: string, keepDays: number) => Promise<void>} */
export async function deleteOldDays(folder, keepDays) {
  for (const name of await readdir(folder)) {
    const ended = Date.parse(DAY_FILE.exec(name)?.[1] ?? '') + MS_PER_DAY;
    if (Date.now() - ended > keepDays * MS_PER_DAY) await rm(join(folder, name));
  }
}
