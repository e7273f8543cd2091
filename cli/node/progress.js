/** Shorter work shows nothing. */
const QUIET_MS = 1000;
const REFRESH_MS = 200;
const ERASE_LINE = '\r\u001b[K';

/**
 * Shows how much has been read, on one line of standard error if that is a terminal.
 * @param {number} total In bytes. Infinity if it is not known.
 */
export function showProgress(total) {
  let [read, due, shown] = [0, performance.now() + QUIET_MS, false];
  return {
    /** @param {number} bytes Returned as it is. */
    add(bytes) {
      read += bytes;
      if (process.stderr.isTTY && performance.now() >= due) {
        const share = Number.isFinite(total) ? ` of ${megabytes(total)} (${Math.floor((100 * read) / total)}%)` : '';
        process.stderr.write(`${ERASE_LINE}Read ${megabytes(read)}${share}`);
        [due, shown] = [performance.now() + REFRESH_MS, true];
      }
      return bytes;
    },
    clear() {
      if (shown) process.stderr.write(ERASE_LINE);
      shown = false;
    },
  };
}

/** @param {number} bytes */
const megabytes = (bytes) => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;
