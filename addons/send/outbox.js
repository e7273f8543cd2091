// What the collector has not acknowledged, kept for the site's other tabs and next pages to send.
// If storage is full or forbidden, records are still sent from memory.
import { storedKeys, unlessDenied } from '../../crate/js/host/local-storage.js';
import { byteLength } from './queue.js';

const PREFIX = 'streamgauge.send ';
/** A tenth of the site's localStorage, for all tabs and destinations together. */
export const OUTBOX_BYTES = 500_000;

/**
 * A key is `streamgauge.send FORMAT URL NAME`, and its value is one or more lines.
 * @typedef {{ key: string, line: string }} Saved
 * @typedef {ReturnType<typeof outbox>} Outbox
 */

/**
 * @param {string} destination
 * @param {(line: string) => string} shorten
 */
export function outbox(destination, shorten) {
  const prefix = `${PREFIX}${destination} `;
  const tab = Math.random().toString(36).slice(2);
  let savedCount = 0;

  /** @param {number} needed Shortens the oldest records, and then deletes them, until so many more bytes fit. */
  function makeRoom(needed) {
    const keys = keysOldestFirst(PREFIX);
    let excess = keys.reduce((sum, key) => sum + sizeOf(key), needed - OUTBOX_BYTES);
    /** @type {(key: string, lines: () => string[]) => void} */
    const shrink = (key, lines) => {
      if (excess <= 0) return;
      excess -= sizeOf(key);
      write(key, lines());
      excess += sizeOf(key);
    };
    for (const key of keys) if (key.startsWith(prefix)) shrink(key, () => linesAt(key).map(shorten));
    for (const key of keys) shrink(key, () => []);
  }

  return {
    /** @returns {Saved[]} What any tab has saved for this destination. It stays until it is removed. */
    read: () =>
      unlessDenied(() => keysOldestFirst(prefix).flatMap((key) => linesAt(key).map((line) => ({ key, line })))) ?? [],

    /** @type {(lines: string[]) => string[] | undefined} Gives each line a key, so no tab overwrites another's. */
    save: (lines) =>
      unlessDenied(() => {
        // Such names sort by age, and after the random ones of release 0.1.0.
        const keys = lines.map(() => `${prefix}~${Date.now()}-${String(savedCount++).padStart(6, '0')}-${tab}`);
        makeRoom(byteLength(keys.join('') + lines.join('')));
        lines.forEach((line, index) => unlessDenied(() => write(keys[index], [line])));
        return keys;
      }),

    /** @param {Saved} saved */
    remove: ({ key, line }) =>
      unlessDenied(() => {
        const lines = linesAt(key);
        // A key's only line may have been shortened since it was read.
        write(key, lines.length > 1 ? lines.filter((other) => other !== line) : []);
      }),
  };
}

/** @param {string} prefix */
function keysOldestFirst(prefix) {
  const nameOf = (/** @type {string} */ key) => key.slice(key.lastIndexOf(' '));
  return storedKeys(prefix).sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1));
}

/** @param {string} key */
function sizeOf(key) {
  const value = localStorage.getItem(key);
  return value ? byteLength(key + value) : 0;
}

/** @param {string} key Any script of the site can write to the store, so each line is checked. */
const linesAt = (key) =>
  (localStorage.getItem(key) ?? '')
    .split('\n')
    .filter((line) => line[0] === '{' && unlessDenied(() => JSON.parse(line)));

/** @type {(key: string, lines: string[]) => void} */
const write = (key, lines) =>
  lines.length > 0 ? localStorage.setItem(key, lines.join('\n')) : localStorage.removeItem(key);
