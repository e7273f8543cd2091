// Judges the stream at one address.
import wasm from '../wasm.js';
import { exchange } from './exchange.js';
import { secretsOf } from './request.js';

/**
 * @typedef {import('streamgauge').GaugeRecord} GaugeRecord
 * @typedef {import('./exchange.js').Exchange['headers']} Headers
 * @typedef {Pick<GaugeRecord, 'delivery' | 'findings' | 'first_token_ms'> & { error: string | null }} Judgement
 */

/** Headers that name software, which each hop passes on from those before it. */
const NAMES_SOFTWARE = /^(server|via|x-powered-by|x-varnish|cf-ray|x-amzn?-.*|apim-request-id)$/;

/**
 * Leaves out the software that an earlier address named and that let the stream flow, so that the cure is this hop's.
 * @type {(headers: Headers, cleared: Headers) => Record<string, string>}
 */
function ownHeaders(headers, cleared) {
  /** @param {string[]} [values] */
  const parts = (values = []) => values.flatMap((value) => value.split(/, */));
  const own = Object.entries(headers).map(([name, values = []]) => {
    const earlier = parts(cleared[name]);
    if (earlier.length === 0 || !NAMES_SOFTWARE.test(name)) return [name, values.join(', ')];
    // The others hold a request's id, which always differs.
    const lists = ['server', 'via', 'x-powered-by'].includes(name);
    return [
      name,
      lists
        ? parts(values)
            .filter((part) => !earlier.includes(part))
            .join(', ')
        : '',
    ];
  });
  return Object.fromEntries(own.filter(([, value]) => value));
}

/** @type {(result: import('./exchange.js').Exchange, record: GaugeRecord, url: URL) => string | null} */
function faultOf({ status, headers, timedOut, failure, endAt }, record, url) {
  const [location] = headers.location ?? [];
  if (status >= 300 && status < 400) {
    const target = location && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    const where = target ? ` to ${target.origin}${target.pathname}` : '';
    return `it redirects (HTTP ${status})${where}, which was not followed. Give the final address, or the login's cookie`;
  }
  if (status >= 400) return `it answered ${record.error}`;
  if (record.error && !failure) return record.error.replace('The stream reported', 'the stream holds');
  const hung = record.first_token_ms === null || record.findings.some(({ kind }) => kind === 'no-response');
  // A stream that was still flowing when the time ran out is judged on what came.
  if (timedOut)
    return hung ? `timed out: the response began, then hung until ${Math.round(endAt / 1000)} s (see --timeout)` : null;
  if (failure && record.outcome !== 'complete') return `the response broke off: ${failure}`;
  if (
    record.first_token_ms === null ||
    (headers['content-type']?.[0].startsWith('text/html') && record.format === 'text')
  ) {
    return `its reply (${headers['content-type']?.[0].split(';')[0] ?? 'no type'}) holds no answer in a known format`;
  }
  return record.streamed ? null : 'it sent one whole reply. Ask for a stream, as with "stream": true';
}

/**
 * `cleared` are the response headers of the last address at which the stream flowed.
 * @param {URL} url
 * @param {import('./request.js').Request} request
 * @param {{ seconds: number, cleared: Headers }} options
 * @returns {Promise<{ judgement: Judgement, headers: Headers }>}
 */
export async function judge(url, request, { seconds, cleared }) {
  /** @type {(error: string, findings?: Judgement['findings']) => { judgement: Judgement, headers: Headers }} */
  const failed = (error, findings = []) => ({
    judgement: { delivery: 'unknown', findings, first_token_ms: null, error },
    headers: {},
  });
  const result = await exchange(url, request, seconds).catch((/** @type {Error} */ error) => error);
  if (result instanceof Error) return failed(result.message);

  const facts = {
    ...result,
    url: url.href,
    method: request.method,
    body: request.body?.toString(),
    secrets: secretsOf(request, url),
    headers: ownHeaders(result.headers, cleared),
    reads: result.reads.map(({ at, bytes }) => [at, bytes.length]),
  };
  const body = Buffer.concat(result.reads.map(({ bytes }) => bytes));
  /** @type {(headers: Record<string, string>) => GaugeRecord} */
  const recordWith = (headers) => JSON.parse(wasm.recordExchange(JSON.stringify({ ...facts, headers }), body));
  const record = recordWith(facts.headers);
  const error = faultOf(result, record, url);
  if (error)
    return failed(
      error,
      record.findings.filter(({ kind }) => kind === 'idle-timeout'),
    );
  // There is no page here, only this process.
  const findings = record.findings.filter(({ where }) => where !== 'page');
  const { 'content-encoding': coding, ...uncompressed } = facts.headers;
  // It was compressed already where it flowed, so this hop's buffer is to be cured, and not a compressor.
  if (coding && coding === cleared['content-encoding']?.[0]) {
    const others = recordWith(uncompressed).findings;
    for (const finding of findings)
      finding.advice = others.find(({ kind }) => kind === finding.kind)?.advice ?? finding.advice;
  }
  return {
    judgement: { delivery: record.delivery, findings, first_token_ms: record.first_token_ms, error },
    headers: result.headers,
  };
}
