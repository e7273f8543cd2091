/**
 * @typedef {object} Encoding
 * @property {string} type The body's content type.
 * @property {(record: import('streamgauge').GaugeRecord) => string} encode One line.
 * @property {(line: string) => string} shorten Drops what no figure needs.
 * @property {(lines: string[]) => string} join Makes a body.
 * @property {boolean} dropsCopies Whether the receiving end counts a record that it gets twice only once.
 */

/** @type {Encoding} */
export const JSONL = {
  // The one type that needs no preflight, for which a closing page has no time.
  type: 'text/plain;charset=UTF-8',
  encode: (record) => JSON.stringify(record),
  shorten: (line) => JSON.stringify({ ...JSON.parse(line), timeline: { arrival: [], visible: [] }, text: undefined }),
  join: (lines) => `${lines.join('\n')}\n`,
  dropsCopies: true,
};
