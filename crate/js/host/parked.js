// A page that is going away may lose its last writes to IndexedDB. So those records also wait in localStorage, which is
// written at once, until the next page stores them.

const PREFIX = 'streamgauge.log ';

/** @type {<T>(use: () => T) => T | undefined} A page may forbid localStorage, or have filled it. */
function tried(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} line */
export const park = (line) => tried(() => localStorage.setItem(PREFIX + JSON.parse(line).id, line));

export const parkedKeys = () => tried(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];

/** @type {(keys: string[]) => string[]} Removes and gives the lines that no other tab has taken meanwhile. */
export const takeParked = (keys) =>
  keys.flatMap((key) => {
    const line = localStorage.getItem(key);
    localStorage.removeItem(key);
    return line ?? [];
  });
