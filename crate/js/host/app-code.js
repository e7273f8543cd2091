// Runs the app's `decoder` and `tokenizer` for the engine.

/**
 * The reader that it makes gives a delta as JSON, null for metadata, and undefined to leave an event to the built-in formats.
 * @param {import('streamgauge').Options} options
 * @param {import('./warnings.js').Warnings} warnings
 * @returns {((url: string, method: string, body?: string) => ((name: string | undefined, data: string) => unknown) | undefined) | undefined}
 */
export function readerMaker({ decoder }, warnings) {
  /** @type {<T>(run: () => T) => T | undefined} */
  function attempt(run) {
    try {
      return run();
    } catch (cause) {
      warnings.warn('your decoder threw, so the built-in formats took over:', cause);
    }
  }

  if (!decoder) return;
  return (url, method, body) => {
    const read = attempt(() => decoder({ url, method, body: body ?? null }));
    if (typeof read !== 'function') return;
    return (name, data) =>
      attempt(() => {
        const delta = read({ name: name ?? null, data });
        return typeof delta === 'object' ? delta && JSON.stringify(delta) : undefined;
      });
  };
}

/**
 * @param {import('streamgauge').Options} options
 * @param {import('../capture/outbox.js').Outbox} outbox
 * @param {import('./warnings.js').Warnings} warnings
 * @returns {(asked: [id: string, ...texts: string[]]) => Promise<void>}
 */
export const counter = ({ tokenizer }, outbox, warnings) =>
  async function count([id, ...texts]) {
    /** @type {[number, number] | null} */
    let counts = null;
    try {
      const given = await Promise.all(texts.map((text) => (text ? tokenizer?.count(text) : 0)));
      if (!given.every((tokens) => typeof tokens === 'number' && tokens >= 0 && tokens < 2 ** 32))
        throw new TypeError(`It gave ${given[0]}`);
      counts = /** @type {[number, number]} */ (given.map((tokens) => Math.floor(Number(tokens))));
    } catch (cause) {
      warnings.warn('the tokenizer failed, so counts are estimates:', cause);
    }
    outbox.postUrgent({ counted: [id, counts] });
  };
