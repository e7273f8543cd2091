import { refuse } from './arguments.js';

/**
 * Reads a `--header` into a lower-case name and a value. The error leaves the text out, which may be a credential.
 * @param {string} text
 * @returns {[string, string]}
 */
export function headerIn(text) {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):([\t\x20-\x7e\x80-\xff]*)$/.exec(text) ?? [];
  if (name === undefined) refuse("A header is written 'NAME: VALUE', on one line, in Latin letters.");
  return [name.toLowerCase(), value.trim()];
}
