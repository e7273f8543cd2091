// The simulated model's HTTP side. What it answers, and when, is decided in www/simulation.
import { createServer } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import wasm from '../wasm.js';
import { play, scheduleFor } from './play.js';

/** It holds nothing and costs nothing, so a page that calls a model directly may use it from any origin. */
const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-methods': 'GET, POST',
  'access-control-expose-headers': 'retry-after',
};
const RETRY_AFTER_SECONDS = 1;
/** Longer than clients keep an idle connection, so that none is closed just as a backend uses it again. */
const KEEP_ALIVE_MS = 120_000;
/** Under a steady flood of connections, a reply waits for them no longer than this. */
const MOST_YIELD_MS = 20;

/** @param {{ delay: number, rate: number }} defaults */
export function createModelServer({ delay, rate }) {
  const model = new wasm.Model(`delay=${delay}&rate=${rate}`);

  let connections = 0;

  /**
   * Requests that came together all start their clocks before any of their replies is worked out. Node accepts only
   * one connection in each turn of its event loop.
   * @param {number} start
   */
  async function afterOtherArrivals(start) {
    for (let seen; seen !== connections && performance.now() - start < MOST_YIELD_MS;) {
      seen = connections;
      // The second turn reads the request of a connection that the first accepted.
      await setImmediate();
      await setImmediate();
    }
  }

  /** @type {(request: import('node:http').IncomingMessage, response: import('node:http').ServerResponse) => Promise<void>} */
  async function serve(request, response) {
    const { method, url = '', headers } = request;
    if (method === 'OPTIONS') {
      const allowed = headers['access-control-request-headers'] ?? '';
      return void response.writeHead(204, { ...CORS, 'access-control-allow-headers': allowed }).end();
    }
    const body = await bodyOf(request);
    const start = performance.now();
    await afterOtherArrivals(start);
    /** @type {import('./play.js').Stream | import('./play.js').Whole} */
    const reply = JSON.parse(model.reply(method, url.split('?')[0], 'anthropic-version' in headers, body, Date.now()));

    if ('events' in reply) {
      response.writeHead(200, { ...CORS, 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
      return play(response, reply, start);
    }
    await scheduleFor(response, start)(reply.at_ms);
    if (reply.status === 429) response.setHeader('retry-after', RETRY_AFTER_SECONDS);
    response.writeHead(reply.status, { ...CORS, 'content-type': 'application/json' }).end(reply.body);
  }

  // Reading the body fails when the client leaves part-way.
  return createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    serve(request, response).catch((error) => response.destroy(error)),
  ).on('connection', () => connections++);
}

/**
 * Keeps just enough of a body that is too long for the model to refuse it.
 * @param {import('node:http').IncomingMessage} request
 */
async function bodyOf(request) {
  /** @type {Buffer[]} */
  const chunks = [];
  let bytes = 0;
  for await (const chunk of request) {
    if (bytes <= wasm.Model.maxBodyBytes()) chunks.push(chunk);
    bytes += chunk.length;
  }
  return Buffer.concat(chunks);
}
