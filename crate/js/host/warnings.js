/** @typedef {ReturnType<typeof createWarnings>} Warnings */

export function createWarnings() {
  const shown = new Set();

  /** @type {(message: string, cause?: unknown) => void} Shows each message once. */
  function warn(message, cause = '') {
    if (!shown.has(message)) console.warn(`streamgauge: ${message}`, cause);
    shown.add(message);
  }

  /** @type {<T>(what: string, run: () => T) => T | undefined} Runs the app's own code. */
  function attempt(what, run) {
    try {
      return run();
    } catch (cause) {
      warn(`your ${what} threw:`, cause);
    }
  }

  /** @type {(what: string, value: unknown) => string} Copies a value of the app's, which may be circular or change later. */
  const asJson = (what, value) => attempt(what, () => JSON.stringify(value)) ?? '';

  return { warn, attempt, asJson };
}
