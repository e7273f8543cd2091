/**
 * @typedef {object} Encoding
 * @property {string} type The body's content type.
 * @property {(record: import('streamgauge').GaugeRecord) => string[]} encode The lines that this record makes ready.
 * @property {() => string[]} [release] The lines that were waiting for later records.
 * @property {(line: string) => string} shorten Drops what no figure needs.
 * @property {(lines: string[]) => string} join Makes a body.
 * @property {boolean} dropsCopies Whether the receiving end counts a record that it gets twice only once.
 * @property {(status: number) => boolean} isTemporary Whether the same request may succeed later.
 * @property {(status: number) => boolean} isFaultOfSome Whether a part of the batch may succeed.
 * @property {(body: string) => string | undefined} [rejectionIn] A warning, if a success was only partial.
 */

/** @type {Encoding} */
export const JSONL = {
  // The one type that needs no preflight, for which a closing page has no time.
  type: 'text/plain;charset=UTF-8',
  encode: (record) => [JSON.stringify(record)],
  shorten: (line) => JSON.stringify({ ...JSON.parse(line), timeline: { arrival: [], visible: [] }, text: undefined }),
  join: (lines) => `${lines.join('\n')}\n`,
  dropsCopies: true,
  isTemporary: (status) => status === 408 || status === 429 || status >= 500,
  isFaultOfSome: (status) => status === 400 || status === 413,
};
