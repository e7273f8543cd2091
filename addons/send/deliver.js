// One request to the collector, and what its response means for the records in it.

const TIMEOUT_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 600_000;

/** The hooks pass over a fetch whose options have this. */
const OWN = Symbol.for('streamgauge.own');

/**
 * @typedef {object} Delivery
 * @property {'stored' | 'retry' | 'unreachable' | 'split' | 'refused'} result `split`: smaller batches may be taken.
 * @property {string} [warning] It follows the URL.
 * @property {number} [retryAfterMs]
 */

/**
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {import('./jsonl.js').Encoding} encoding
 * @returns {(lines: string[], keepalive: boolean) => Promise<Delivery>}
 */
export const deliverer = (url, headers, encoding) => async (lines, keepalive) => {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const init = { method: 'POST', headers, body: encoding.join(lines), keepalive, signal, [OWN]: true };
  const response = await (async () => fetch(url, init))().catch(() => undefined);
  if (!response) return { result: 'unreachable' };
  // A keepalive request gives its share of the quota back only once its response has been read.
  const body = await response.text().catch(() => '');
  const { ok, status } = response;

  if (status === 401 || isElsewhere(response, url) || (ok && /^\s*<(!doctype html|html)/i.test(body))) {
    return { result: 'retry', warning: 'leads to a login or another page, so records are kept until it takes them.' };
  }
  if (ok) return { result: 'stored', warning: encoding.rejectionIn?.(body) };
  if (encoding.isTemporary(status)) return { result: 'retry', retryAfterMs: retryAfter(response) };
  const result = encoding.isFaultOfSome(status) ? 'split' : 'refused';
  return { result, warning: `answered ${status}, so records were dropped.` };
};

/** @type {(response: Response, url: string) => boolean} A redirect that only adds or drops a slash leads to the same route. */
function isElsewhere(response, url) {
  const pathOf = (/** @type {string} */ address) => new URL(address).pathname.replace(/\/$/, '');
  return response.redirected && response.status !== 204 && pathOf(response.url) !== pathOf(url);
}

/** @param {Response} response In milliseconds. The header holds seconds or a date. */
function retryAfter(response) {
  const value = response.headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Math.min(ms || 0, LONGEST_RETRY_AFTER_MS);
}
