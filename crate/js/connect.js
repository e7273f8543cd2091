import { inbox } from './inbox.js';
import { dropBadOptions } from './options.js';
import { CSV } from './ops.js';
import { outsideApp } from './zone.js';

const DEFAULT_MAX_RECORDS = 1000;

/**
 * @typedef {(op: number, id: number, time: number, value?: any) => any} Engine
 * @typedef {(options: import('streamgauge').Options, host: object) => Engine} StartEngine
 */

/**
 * Joins a loaded engine to the gauge, so that no fault of the engine's gets past here.
 * This half loads with the engine; gauge.js is the half that cannot wait.
 * @param {StartEngine} start
 * @param {import('./gauge.js').Line} line
 */
export function connect(start, line) {
  const { options, backlog, listeners, progressListeners, attempt, settle, warn } = line;
  dropBadOptions(line);
  const maxRecords = options.maxRecords ?? DEFAULT_MAX_RECORDS;
  let broken = false;

  /** @param {unknown} cause */
  const fault = (cause) => {
    broken = true;
    line.fault(cause);
  };
  /** @type {(lines: string[]) => void} */
  const keep = (lines) => void (line.log = lines.slice(Math.max(0, lines.length - maxRecords)));
  /** @type {(audience: Set<(record: any) => void>, record: unknown) => void} */
  const notify = (audience, record) => audience.forEach((listener) => attempt('listener', () => listener(record)));

  const engine = start(options, {
    maxRecords,
    warn,
    newId: line.newId,
    record: (/** @type {string} */ json) => (keep([...line.log, json]), notify(listeners, JSON.parse(json))),
    wantsProgress: () => progressListeners.size > 0,
    progress: (/** @type {unknown} */ soFar) => notify(progressListeners, soFar),
    ready: (/** @type {string[]} */ stored) => (keep([...stored, ...line.log]), settle(true)),
    /** @type {(callback: (value: unknown) => void) => (value: unknown, observer?: MutationObserver) => void} */
    guard: (callback) => (value, observer) => {
      try {
        // A trapped engine cannot release its observers. Only an observer passes a second argument: itself.
        outsideApp(() => wake(() => (broken ? observer?.disconnect() : callback(value))));
      } catch (cause) {
        fault(cause);
      }
    },
  });

  const { take, drain, wake } = inbox((op, id, time, value) => {
    try {
      return !broken && engine(op, id, time, value);
    } catch (cause) {
      fault(cause);
    }
  }, backlog);
  line.take = take;

  line.export = (format) => {
    const jsonl = line.log.map((json) => `${json}\n`).join('');
    if (format === 'jsonl') return jsonl;
    if (format === 'csv') return engine(CSV, 0, 0, jsonl);
    throw new TypeError(`streamgauge exports 'jsonl' or 'csv', not '${format}'`);
  };

  drain();
}
