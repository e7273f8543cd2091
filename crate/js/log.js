import { openStore } from './store.js';
import { upgraded } from './upgrade.js';

const DEFAULT_MAX_RECORDS = 1000;

/**
 * The records, as lines of JSON. They are kept outside the engine so that they outlive a trap.
 * @param {import('./gauge.js').Loader} loader
 * @param {(jsonl: string) => string} toCsv
 */
export function createLog({ options, listeners, patcher, warnings, settle }, toCsv) {
  const maxRecords = options.maxRecords ?? DEFAULT_MAX_RECORDS;
  /** @type {string[]} */
  let lines = [];
  let wasCleared = false;
  /** @param {string[]} all */
  const setLines = (all) => void (lines = all.slice(Math.max(0, all.length - maxRecords)));

  const store = options.persist ? openStore(maxRecords, warnings) : undefined;
  if (store) {
    patcher.onUndo(store.close);
    store.stored.then((stored) => {
      if (!wasCleared) setLines([...stored.map(upgraded), ...lines]);
      settle(true);
    });
  } else {
    settle(true);
  }

  return {
    /** @param {string} line */
    add(line) {
      if (warnings.attempt('keep', () => options.keep?.(JSON.parse(line))) !== false) {
        setLines([...lines, line]);
        store?.add(line);
      }
      const record = listeners.record.size > 0 && JSON.parse(line);
      for (const listener of listeners.record) warnings.attempt('listener', () => listener(record));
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
