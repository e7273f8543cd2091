// The collector's HTTP side. It takes records in, and gives nothing out.
import { createServer } from 'node:http';
import { causeOf } from '../files.js';
import { warn } from '../terminal.js';
import wasm from '../wasm.js';

/** @typedef {import('node:http').IncomingMessage} Request */

/** `send` makes batches of 256 kB, and one record of at most 1 MB. */
export const MAX_BODY_MIB = 4;
const MAX_BODY_BYTES = MAX_BODY_MIB << 20;
/** Of all bodies that are not yet on disk. It is what keeps memory flat when senders outrun the disk. */
const MAX_PENDING_BYTES = 64 << 20;
const REQUEST_TIMEOUT_MS = 30_000;
const RETRY_AFTER_SECONDS = 5;
const PREFLIGHT_LIFETIME_SECONDS = 7200;
/** A fault that repeats with every request is told once in this time. */
const WARN_EVERY_MS = 10_000;

class Refusal extends Error {
  /** @param {number} status @param {string} cause */
  constructor(status, cause) {
    super(cause);
    this.status = status;
  }
}

const tooLarge = () => new Refusal(413, `the body is over the limit of ${MAX_BODY_MIB} MiB`);

/**
 * @param {import('./store.js').Store} store
 * @param {string[]} origins
 */
export function createCollector(store, origins) {
  const intake = new wasm.Intake();
  let pendingBytes = 0;
  /** @type {Map<number, number>} */
  const lastWarned = new Map();

  /** @param {Request} request */
  async function receive(request) {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
    if ((request.headers['content-encoding'] ?? 'identity') !== 'identity') {
      throw new Refusal(415, 'the body must not be compressed');
    }
    /** @type {Buffer[]} */
    const chunks = [];
    let bytes = 0;
    try {
      // The connection is kept, so that a sender that is refused part-way can still read why.
      for await (const chunk of request.iterator({ destroyOnReturn: false })) {
        chunks.push(chunk);
        bytes += chunk.length;
        pendingBytes += chunk.length;
        if (bytes > MAX_BODY_BYTES) throw tooLarge();
        if (pendingBytes > MAX_PENDING_BYTES) throw new Refusal(503, 'the collector is busy');
      }
      await store.append(checked(intake, Buffer.concat(chunks))).catch((error) => {
        const isFull = ['ENOSPC', 'EDQUOT'].includes(error.code);
        throw new Refusal(isFull ? 507 : 500, `the records could not be stored: ${causeOf(error)}`);
      });
    } finally {
      pendingBytes -= bytes;
    }
  }

  /** @type {(request: Request, response: import('node:http').ServerResponse) => Promise<void>} */
  async function serve(request, response) {
    const { origin, 'access-control-request-headers': wantedHeaders = '' } = request.headers;
    response.setHeader('vary', 'origin');
    if (origin !== undefined) {
      // Any page may read its own refusal. Without these it would see a network failure, and try again for ever.
      response.setHeader('access-control-allow-origin', origin);
      response.setHeader('access-control-expose-headers', 'retry-after');
    }
    if (request.url?.split('?')[0] !== '/') throw new Refusal(404, 'records are sent to /');
    response.setHeader('allow', 'POST, OPTIONS');
    if (request.method === 'OPTIONS') {
      response.setHeader('access-control-allow-methods', 'POST');
      response.setHeader('access-control-allow-headers', wantedHeaders);
      response.setHeader('access-control-max-age', PREFLIGHT_LIFETIME_SECONDS);
    } else if (request.method === 'POST') {
      if (origin !== undefined && !origins.includes(origin) && !origins.includes('*')) {
        throw new Refusal(403, `the origin ${origin} is not allowed: see --allow-origin`);
      }
      await receive(request);
    } else {
      throw new Refusal(405, 'records are sent with POST, and none is served');
    }
    response.writeHead(204).end();
  }

  const limits = { requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS };
  return createServer(limits, (request, response) =>
    serve(request, response).catch(({ status = 500, message }) => {
      request.resume();
      if (status >= 500) response.setHeader('retry-after', RETRY_AFTER_SECONDS);
      const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' };
      response.writeHead(status, headers).end(`${message}\n`);
      // A refusal shows only in a visitor's console, so the operator is told too.
      const isNews = performance.now() - (lastWarned.get(status) ?? -Infinity) > WARN_EVERY_MS;
      if (request.method === 'GET' || request.errored || !isNews) return;
      lastWarned.set(status, performance.now());
      warn(`answered ${status}: ${message}`);
    }),
  );
}

/** @type {(intake: any, body: Buffer) => string} */
function checked(intake, body) {
  try {
    return intake.lines(new TextDecoder('utf-8', { fatal: true }).decode(body), Date.now());
  } catch (error) {
    throw new Refusal(400, /** @type {Error} */ (error).message);
  }
}
