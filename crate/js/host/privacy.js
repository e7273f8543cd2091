// The options that decide what a record says of the page and the prompt.

/**
 * The salt of `prompt_hash`, and its source. Without a secret one, a short prompt could be guessed from its hash.
 * @type {(options: import('streamgauge').Options) => [string, import('streamgauge').GaugeRecord['salt_source']]}
 */
export const saltOf = ({ salt }) =>
  typeof salt === 'string' ? [salt, 'app'] : [crypto.getRandomValues(new Uint32Array(4)).join(), 'random'];

/**
 * What the `page` option calls the current route.
 * @type {(options: import('streamgauge').Options, warnings: import('./warnings.js').Warnings) => string | undefined}
 */
export function pageName({ page }, warnings) {
  const name = typeof page === 'function' ? warnings.attempt('page', page) : page;
  return typeof name === 'string' ? name : undefined;
}
