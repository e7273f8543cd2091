// An answer's text and an error's message help whoever watches a run, but they are kept apart from the record that is logged.

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

/** @type {WeakMap<object, { error: string | null, answer: string }>} */
const keptApart = new WeakMap();

/** @type {(record: GaugeRecord) => GaugeRecord} A record that was made with `keepText`, as it would be without. */
export function withoutText({ text, ...record }) {
  keptApart.set(record, { error: record.error, answer: text?.answer ?? '' });
  return Object.assign(record, { error: record.error?.split(':')[0] ?? null });
}

/** @type {(record: GaugeRecord) => GaugeRecord} A copy with the error's message, to print and not to store. */
export const withMessage = (record) => ({ ...record, error: keptApart.get(record)?.error ?? record.error });

/** @type {(record: GaugeRecord) => string} */
export const textOf = (record) => keptApart.get(record)?.answer ?? '';
