// Lists of unsent records, and how they are made to fit a number of bytes.

/**
 * @typedef {object} Entry A record that the collector has not acknowledged.
 * @property {string} line
 * @property {number} bytes
 * @property {boolean} [isShort]
 * @property {'plain' | 'keepalive'} [inFlight]
 * @property {import('./outbox.js').Saved} [saved] Its copy in the outbox.
 * @property {boolean} [isAdopted] Another page made it.
 */

/** @param {string} text */
export const byteLength = (text) => new TextEncoder().encode(text).length;

/** @type {(line: string) => Entry} */
export const entryOf = (line) => ({ line, bytes: byteLength(line) + 1 });

/** @param {Entry[]} entries */
export const sizeOf = (entries) => entries.reduce((sum, entry) => sum + entry.bytes, 0);

/** @type {(entries: Entry[], limit: number) => Entry[]} The first ones that fit. */
export function within(entries, limit) {
  let room = limit;
  return entries.filter((entry) => (room -= entry.bytes) >= 0);
}

/**
 * Shortens them in place, oldest first, until they fit.
 * @type {(entries: Entry[], limit: number, shorten: (line: string) => string) => Entry[]}
 */
export function shortenedTo(entries, limit, shorten) {
  let excess = sizeOf(entries) - limit;
  for (const entry of entries.filter(({ isShort }) => !isShort)) {
    if (excess <= 0) break;
    const short = entryOf(shorten(entry.line));
    excess -= entry.bytes - short.bytes;
    Object.assign(entry, short, { isShort: true });
  }
  return entries;
}

/** @type {typeof shortenedTo} Shortens them, and gives the newest that fit. */
export const newestWithin = (entries, limit, shorten) =>
  within([...shortenedTo(entries, limit, shorten)].reverse(), limit).reverse();
