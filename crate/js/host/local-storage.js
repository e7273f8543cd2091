// localStorage is the only store that is sure to be written while a page closes.

/** @type {<T>(use: () => T) => T | undefined} A page may forbid localStorage, or have filled it. */
export function unlessDenied(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} prefix */
export const storedKeys = (prefix) =>
  unlessDenied(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];
