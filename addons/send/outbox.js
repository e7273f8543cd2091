// What the collector has not acknowledged when a page is hidden or closed, kept for the site's next page to send.
// It is in localStorage because that is the only store that is sure to be written while a page closes.

/** @typedef {{ take(): string[], save(lines: string[]): void }} Outbox */

/**
 * @param {string} destination
 * @returns {Outbox}
 */
export function outbox(destination) {
  const prefix = `streamgauge.send ${destination} `;
  // Each tab has a key of its own, so none overwrites another's.
  const ownKey = prefix + Math.random().toString(36).slice(2);
  return {
    take() {
      try {
        return Object.keys(localStorage)
          .filter((key) => key.startsWith(prefix) && key !== ownKey)
          .flatMap((key) => {
            const saved = localStorage.getItem(key) ?? '';
            localStorage.removeItem(key);
            return saved.split('\n').filter(isRecord);
          });
      } catch {
        return [];
      }
    },
    save(lines) {
      try {
        if (lines.length > 0) localStorage.setItem(ownKey, lines.join('\n'));
        else localStorage.removeItem(ownKey);
      } catch {
        // Storage is full or forbidden. The records are still sent from memory.
      }
    },
  };
}

/** @param {string} line Any script of the site can write to the store. */
function isRecord(line) {
  try {
    return line.startsWith('{') && Boolean(JSON.parse(line));
  } catch {
    return false;
  }
}
