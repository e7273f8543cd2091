// A question that got no answer, and for which the page made no record.
import { randomUUID } from 'node:crypto';
import wasm from '../wasm.js';

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

export class Failure extends Error {
  /**
   * @param {string} summary In our own words alone, because it goes into the log.
   * @param {string} [advice]
   * @param {{ status?: number, isFrozen?: boolean }} [facts]
   */
  constructor(summary, advice = '', { status, isFrozen = false } = {}) {
    super(`${summary}. ${advice}`.trim());
    this.summary = summary;
    this.status = status;
    this.isFrozen = isFrozen;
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
  const fields = {
    ...known,
    schema: 1,
    id: randomUUID(),
    started_at: new Date(askedAt).toISOString(),
    end_ms: Math.max(0, Date.now() - askedAt),
    outcome: 'error',
    error: summary,
    status,
  };
  return JSON.parse(wasm.wholeRecord(JSON.stringify(fields)));
}
