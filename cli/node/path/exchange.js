// Makes one request and notes when each piece of the response came. It judges nothing, so that nothing delays a read.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { pipeline } from 'node:stream';
import zlib from 'node:zlib';

/**
 * @typedef {object} Exchange Times are milliseconds since the request.
 * @property {number} status
 * @property {Record<string, string[] | undefined>} headers
 * @property {number} headersAt
 * @property {{ at: number, bytes: Buffer }[]} reads Decompressed.
 * @property {number} endAt
 * @property {boolean} timedOut
 * @property {string} [failure] Why the body broke off.
 * @property {{ from: number, to: number }[]} busy When this process could not take a read.
 */

/** @type {(() => import('node:stream').Transform) | undefined} Node has it from 22.15. */
const createZstdDecompress = Reflect.get(zlib, 'createZstdDecompress');

/** The codings that a browser asks for. */
export const DECODERS = new Map(
  Object.entries({
    gzip: zlib.createGunzip,
    deflate: zlib.createInflate,
    br: zlib.createBrotliDecompress,
    ...(createZstdDecompress && { zstd: createZstdDecompress }),
  }),
);

/** As much as curl takes. Node's own limit is 16 KiB, which a few cookies can pass. */
const MOST_HEADER_BYTES = 300 * 1024;
const MOST_MEGABYTES = 64;
const HEARTBEAT_MS = 10;
const LATE_BEAT_MS = 25;

/** @type {Record<string, string>} */
const CAUSES = {
  ECONNREFUSED: 'the connection was refused: nothing listens there',
  ECONNRESET: 'the connection was closed early',
  ENOTFOUND: 'the host name was not found',
  EAI_AGAIN: 'the host name could not be looked up',
  EPROTO: 'the TLS handshake failed; the address may speak plain http://',
  HPE_HEADER_OVERFLOW: `its headers are over ${MOST_HEADER_BYTES / 1024} KiB`,
  HPE_INVALID_CONSTANT: 'the reply is not HTTP; the address may speak https://',
};

/** @param {any} error */
const causeOf = ({ code = '', message }) =>
  /CERT|SELF_SIGNED|VERIFY/.test(code)
    ? `its certificate was rejected: ${message}. NODE_EXTRA_CA_CERTS=FILE trusts your own authority, and --insecure any`
    : (CAUSES[code] ?? (message || code));

/** @param {() => number} now */
function watchForStalls(now) {
  /** @type {Exchange['busy']} */
  const busy = [];
  let due = now() + HEARTBEAT_MS;
  const timer = setInterval(() => {
    if (now() - due >= LATE_BEAT_MS) busy.push({ from: due, to: now() });
    due = now() + HEARTBEAT_MS;
  }, HEARTBEAT_MS);
  return { busy, stop: () => clearInterval(timer) };
}

/**
 * Follows no redirect. Rejects with the cause if no response begins.
 * @type {(url: URL, request: import('./request.js').Request, seconds: number) => Promise<Exchange>}
 */
export async function exchange(url, { method, headers, body, insecure }, seconds) {
  const start = performance.now();
  const now = () => performance.now() - start;
  const signal = AbortSignal.timeout(seconds * 1000);
  const options = { method, headers, signal, maxHeaderSize: MOST_HEADER_BYTES, rejectUnauthorized: !insecure };
  const outgoing = (url.protocol === 'https:' ? https : http).request(url, options);
  // Once the response has begun, it reports its own failure.
  outgoing.on('error', () => {}).end(body);
  const stalls = watchForStalls(now);
  try {
    const [response] = await once(outgoing, 'response');
    const head = { status: response.statusCode, headers: response.headersDistinct, headersAt: now() };
    return { ...head, ...(await readBody(response, now)), endAt: now(), timedOut: signal.aborted, busy: stalls.busy };
  } catch (error) {
    const hang = `timed out: no response in ${seconds} s. It hangs, or holds a whole answer that takes longer (see --timeout)`;
    throw new Error(signal.aborted ? hang : causeOf(error), { cause: error });
  } finally {
    stalls.stop();
    outgoing.destroy();
  }
}

/** @type {(response: http.IncomingMessage, now: () => number) => Promise<Pick<Exchange, 'reads' | 'failure'>>} */
async function readBody(response, now) {
  const decoder = DECODERS.get(response.headers['content-encoding']?.toLowerCase() ?? '');
  const reads = [];
  let size = 0;
  try {
    for await (const bytes of decoder ? pipeline(response, decoder(), () => {}) : response) {
      reads.push({ at: now(), bytes });
      size += bytes.length;
      if (size > MOST_MEGABYTES * 1e6) return { reads, failure: `the body is over ${MOST_MEGABYTES} MB` };
    }
    return { reads };
  } catch (error) {
    return { reads, failure: causeOf(error) };
  }
}
