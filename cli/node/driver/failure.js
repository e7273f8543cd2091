// A question that got no answer, and for which the page made no record.
import { randomUUID } from 'node:crypto';
import wasm from '../wasm.js';

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

export class Failure extends Error {
  /**
   * @param {string} summary In our own words alone, because it goes into the log.
   * @param {string} [advice]
   * @param {{ status?: number, isFrozen?: boolean, isLate?: boolean }} [facts] `isLate` if the time ran out on a page that responds.
   */
  constructor(summary, advice = '', { status, isFrozen = false, isLate = false } = {}) {
    super(`${summary}. ${advice}`.trim());
    this.summary = summary;
    this.status = status;
    this.isFrozen = isFrozen;
    this.isLate = isLate;
  }
}

/**
 * @param {unknown} error
 * @param {number} askedAt In milliseconds since 1970.
 * @param {Partial<GaugeRecord>} known What puts it in the same group as the app's other records.
 * @returns {GaugeRecord}
 */
export function failedRecord(error, askedAt, known) {
  const { summary = 'The prompt could not be sent', status = null } = error instanceof Failure ? error : {};
  const times = { started_at: new Date(askedAt).toISOString(), end_ms: Math.max(0, Date.now() - askedAt) };
  return whole({ ...known, ...times, id: randomUUID(), error: summary, status });
}

/** @type {(record: GaugeRecord, summary: string) => GaugeRecord} For what the page took for an answer, and was none. */
export function asFailure({ id, started_at, end_ms, endpoint, page, transport, model, labels }, summary) {
  return whole({ id, started_at, end_ms, endpoint, page, transport, model, labels, error: summary });
}

/** @type {(fields: Partial<GaugeRecord>) => GaugeRecord} */
const whole = (fields) => JSON.parse(wasm.wholeRecord(JSON.stringify({ ...fields, schema: 1, outcome: 'error' })));
