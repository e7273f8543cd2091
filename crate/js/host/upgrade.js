/** The fields that the first logs of schema 1 lack. */
export const ADDED_FIELDS = [
  'page',
  'trace',
  'found_by',
  'perceived_ms',
  'server_timing',
  'version',
  'browser',
  'salt_source',
  'turn',
  'responsiveness',
  'stability',
  'dom_nodes',
];

/**
 * A stored line of JSON, with null for each field that the release which wrote it did not have.
 * @param {string} line
 */
export function upgraded(line) {
  try {
    const record = JSON.parse(line);
    const lacked = ADDED_FIELDS.filter((name) => 'end_ms' in record && !(name in record));
    return `${line.slice(0, -1)}${lacked.map((name) => `,"${name}":null`).join('')}${line.slice(-1)}`;
  } catch {
    return line;
  }
}
