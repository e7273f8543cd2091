// A page that is going away may lose its last writes to IndexedDB. So those records also wait in localStorage, which is
// written at once, until the next page stores them.
import { storedKeys, unlessDenied } from './local-storage.js';

const PREFIX = 'streamgauge.log ';

/** @param {string} line */
export const park = (line) => unlessDenied(() => localStorage.setItem(PREFIX + JSON.parse(line).id, line));

export const parkedKeys = () => storedKeys(PREFIX);

/** @type {(keys: string[]) => string[]} Removes and gives the lines that no other tab has taken meanwhile. */
export const takeParked = (keys) =>
  keys.flatMap((key) => {
    const line = localStorage.getItem(key);
    localStorage.removeItem(key);
    return line ?? [];
  });
