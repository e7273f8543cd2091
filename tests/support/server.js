import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/** Milliseconds since the epoch, comparable with a page's `performance.timeOrigin + performance.now()`. */
export const clock = () => performance.timeOrigin + performance.now();

async function play(script, log, request, response) {
  const { status = 200, statusText, type = 'text/event-stream', headers, headersAt = 0, steps = [], end } = script;
  const closed = once(response, 'close').then(() => !response.writableFinished);
  const entry = { requested: clock(), headers: request.headers, sent: [], closedEarly: closed };
  log.push(entry);
  entry.body = await text(request);
  const until = (at) => entry.requested + at > clock() && sleep(entry.requested + at - clock());

  await until(headersAt);
  if (end === 'refuse') return response.destroy();
  response.writeHead(status, statusText, { 'content-type': type, 'cache-control': 'no-store', ...headers });
  response.flushHeaders();
  for (const [at, data] of steps) {
    await until(at);
    if (response.destroyed) return;
    entry.sent.push(clock());
    if (!response.write(data)) await Promise.race([once(response, 'drain'), closed]);
  }
  if (end === 'reset') await sleep(100).then(() => response.destroy());
  else if (end !== 'hang') response.end();
}

/**
 * A loopback server for one test file. It serves dist/ under /dist/, tests/pages/ under /pages/,
 * and whatever is registered with its methods.
 */
export async function startServer() {
  const routes = new Map();
  const server = createServer({ noDelay: true }, async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (routes.has(pathname)) return routes.get(pathname)(request, response);
    const file = join(ROOT, pathname.startsWith('/pages/') ? 'tests' : '', pathname);
    const body = /^\/(dist|pages)\//.test(pathname) && (await readFile(file).catch(() => false));
    response.writeHead(body ? 200 : pathname === '/favicon.ico' ? 204 : 404, {
      'content-type': `${TYPES[extname(file)] ?? 'text/plain'}${extname(file) === '.wasm' ? '' : '; charset=utf-8'}`,
    });
    response.end(body || undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  /** Registers a Node request handler, and returns its URL. */
  const route = (handler, path = `/route/r${routes.size}`) => (routes.set(path, handler), origin + path);
  const file = (body, headers, path) => route((_, response) => response.writeHead(200, headers).end(body), path);

  return {
    origin,
    route,
    httpServer: server,

    /** The URL of a page with this body. Unless `kit` is false it loads dist/streamgauge.js, but does not install it. */
    page: (body = '', { kit = true, headers, path } = {}) =>
      file(
        `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Test</title>${
          kit ? '<script src="/dist/streamgauge.js"></script>' : ''
        }</head><body>${body}</body></html>`,
        { 'content-type': 'text/html', ...headers },
        path,
      ),

    /** The URL of a file of tests/pages/, bundled with its npm imports as a classic script. */
    async bundle(name, options) {
      const { outputFiles } = await build({
        entryPoints: [join(ROOT, 'tests/pages', name)],
        bundle: true,
        write: false,
        format: 'iife',
        jsx: 'automatic',
        define: { 'process.env.NODE_ENV': '"production"' },
        logLevel: 'error',
        ...options,
      });
      return file(outputFiles[0].contents, { 'content-type': 'text/javascript; charset=utf-8' });
    },

    /**
     * Registers a scripted response: `{ status, statusText, type, headers, headersAt, steps, end }`, where `end`
     * may be 'hang', 'reset' or 'refuse' (no response at all). `log` gains an entry for each request to it:
     * `{ requested, headers, body, sent, closedEarly }`, with the moment of each write in `sent`.
     */
    stream(script, path) {
      const log = [];
      return { url: route((request, response) => play(script, log, request, response), path), log };
    },

    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
