// One JSONL file for each UTC day, appended to so that what was acknowledged outlives a crash.
import { access, constants, mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { warn } from '../terminal.js';
import { appender, mend } from './append.js';

/** @typedef {{ append(lines: string): Promise<void> }} Store `append` resolves once the lines are on disk. */

const DAY_FILE = /^(\d{4}-\d\d-\d\d)\.jsonl(\.gz)?$/;
const MS_PER_DAY = 86_400_000;

/** @type {(folder: string) => Promise<Store>} */
export async function openStore(folder) {
  await mkdir(folder, { recursive: true });
  await access(folder, constants.W_OK);
  // Only the newest file can have been cut by a crash, and if its day is over no append will mend it.
  const newest = (await readdir(folder))
    .filter((name) => DAY_FILE.test(name) && !name.endsWith('.gz'))
    .sort()
    .at(-1);
  if (newest) await mend(join(folder, newest)).catch((error) => warn(`${newest}: ${error.message}`));

  const appendDurably = appender();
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
          return appendDurably(join(folder, `${new Date().toISOString().slice(0, 10)}.jsonl`), batch.join(''));
        });
        waiting = { lines: batch, written };
        idle = written.catch(() => {});
      }
      waiting.lines.push(lines);
      return waiting.written;
    },
  };
}

/** @type {(folder: string, keepDays: number) => Promise<void>} */
export async function deleteOldDays(folder, keepDays) {
  for (const name of await readdir(folder)) {
    const ended = Date.parse(DAY_FILE.exec(name)?.[1] ?? '') + MS_PER_DAY;
    if (Date.now() - ended > keepDays * MS_PER_DAY) await rm(join(folder, name));
  }
}
