// An error's message helps whoever watches a run, but it may quote the prompt, so it is kept apart from the record.

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

/** @type {WeakMap<object, string | null>} */
const fullErrors = new WeakMap();

/** @type {(record: GaugeRecord) => GaugeRecord} A record that was made with `keepText`, as it would be without. */
export function withoutText({ text: _text, ...record }) {
  fullErrors.set(record, record.error);
  return Object.assign(record, { error: record.error?.split(':')[0] ?? null });
}

/** @type {(record: GaugeRecord) => GaugeRecord} A copy with the error's message, to print and not to store. */
export const withMessage = (record) => ({ ...record, error: fullErrors.get(record) ?? record.error });
