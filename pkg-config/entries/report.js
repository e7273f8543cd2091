import glue from 'glue:streamgauge-report';
import wasm from 'wasm:streamgauge-report';
import { otlpOf } from '../../addons/send/spans.js';
import { ADDED_FIELDS } from '../../crate/js/host/upgrade.js';

/** @type {unknown} */
let instance;

/** The functions are synchronous, so the module is compiled synchronously, on first use. */
function engine() {
  instance ??= glue.initSync({ module: Uint8Array.from(atob(wasm), (character) => character.charCodeAt(0)) });
  return glue;
}

/** @type {typeof import('streamgauge/report').parseLog} */
export function parseLog(text) {
  if (typeof text !== 'string') throw new TypeError("parseLog takes a log's text. Decode the file first.");
  /** @type {string[]} */
  const lines = engine().logToJsonl(text).split('\n');
  return lines.slice(0, -1).map((line) => withAddedFields(JSON.parse(line)));
}

/**
 * A field that an older record lacks reads as null. It is not listed until it is set, so that the record is still
 * equal to the one in the log, and is written back as it was.
 * @param {any} record
 */
function withAddedFields(record) {
  for (const name of ADDED_FIELDS.filter((added) => !(added in record))) {
    Object.defineProperty(record, name, {
      configurable: true,
      get: () => null,
      set: (value) => {
        Object.defineProperty(record, name, { value, enumerable: true, writable: true });
      },
    });
  }
  return record;
}

/** @type {typeof import('streamgauge/report').summarize} */
export const summarize = (records, options) => using(newRun(options), records, 'records', (run) => run.summarize());

/** @type {typeof import('streamgauge/report').compare} */
export function compare(a, b, options) {
  const runA = newRun(options);
  try {
    addAll(runA, a, 'a');
    return using(newRun(options), b, 'b', (runB) => runA.compare(runB));
  } finally {
    runA.free();
  }
}

/** @type {typeof import('streamgauge/report').toOtlp} */
export const toOtlp = (records) => otlpOf(using(new (engine().Records)(), records, 'records', (all) => all.upgraded()));

/** @type {typeof import('streamgauge/report').toTrace} */
export const toTrace = (records) => using(new (engine().Records)(), records, 'records', (all) => all.trace());

/** @param {object | undefined} options */
const newRun = (options) => new (engine().Run)(JSON.stringify(options ?? {}));

/**
 * Fills a handle with records, returns what `result` makes of it, and frees it.
 * @type {(handle: any, records: readonly object[], name: string, result: (handle: any) => string) => any}
 */
function using(handle, records, name, result) {
  try {
    addAll(handle, records, name);
    return JSON.parse(result(handle));
  } finally {
    handle.free();
  }
}

/** @type {(handle: any, records: readonly object[], name: string) => void} */
function addAll(handle, records, name) {
  if (!Array.isArray(records)) {
    throw new TypeError(`${name} must be an array of records, as gauge.records() and parseLog() give.`);
  }
  for (const [index, record] of records.entries()) {
    try {
      handle.add(JSON.stringify(record) ?? 'null');
    } catch (error) {
      throw new TypeError(`${name}[${index}]: ${/** @type {Error} */ (error).message}`, { cause: error });
    }
  }
}
