import { createListeners } from './listeners.js';
import { openStore } from './store.js';
import { upgraded } from './upgrade.js';
import { outsideApp } from './zone.js';

const DEFAULT_MAX_RECORDS = 1000;

/**
 * The records, as lines of JSON. They are kept outside the engine so that they outlive a trap.
 * @param {import('streamgauge').Options} options
 * @param {import('./warnings.js').Warnings} warnings
 * @param {(jsonl: string) => string} toCsv
 */
export function createLog(options, warnings, toCsv) {
  const listeners = createListeners(warnings);
  const maxRecords = options.maxRecords ?? DEFAULT_MAX_RECORDS;
  /** @type {string[]} */
  let lines = [];
  let wasCleared = false;
  /** @param {string[]} all */
  const setLines = (all) => void (lines = all.slice(Math.max(0, all.length - maxRecords)));

  const store = options.persist ? outsideApp(() => openStore(maxRecords, warnings)) : undefined;

  return {
    /** Resolves once a stored log has been read. */
    loaded: outsideApp(() =>
      store?.stored.then((stored) => wasCleared || setLines([...stored.map(upgraded), ...lines])),
    ),
    subscribe: listeners.subscribe,
    close: () => store?.close(),
    /** The page is going away. */
    leave: () => store?.leave(),
    /** @param {string} line */
    add(line) {
      if (warnings.attempt('keep', () => options.keep?.(JSON.parse(line))) !== false) {
        setLines([...lines, line]);
        store?.add(line);
      }
      if (listeners.exist()) listeners.tell(JSON.parse(line));
    },
    records: () => lines.map((line) => JSON.parse(line)),
    /** @param {string} format */
    export(format) {
      const jsonl = lines.map((line) => `${line}\n`).join('');
      if (format === 'jsonl') return jsonl;
      if (format === 'csv') return toCsv(jsonl);
      throw new TypeError(`streamgauge exports 'jsonl' or 'csv', not '${format}'`);
    },
    clear() {
      [lines, wasCleared] = [[], true];
      store?.clear();
    },
  };
}
