// The React chat of tests/pages/audit, served with its source map and a backend that relays to the simulated model.

import { request } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import { drive } from './probe.js';
import { ROOT, startServer } from './server.js';

const STYLE = `body { margin: 0; font: 16px/1.5 sans-serif } #app { display: flex; flex-direction: column; height: 100vh }
  main { flex: 1; padding: 0 2rem; overflow-y: auto } form { display: flex; gap: 1rem; padding: 1rem 2rem } input { flex: 1 }
  .question { font-style: italic } .avatar { width: 1rem; height: 1rem }`;

/** Runs `streamgauge audit`, and gives what `probe` does, with the fields of its JSON. */
export async function audit(args, options) {
  const result = await drive('audit', [...args, '--format', 'json'], options);
  return { ...result, ...JSON.parse(result.stdout || '{}') };
}

/** `address(query)` is the app with these switches, as in `faults=scroll`. */
export async function startChatApp(modelUrl) {
  const server = await startServer();
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'tests/pages/audit/app.jsx')],
    outdir: join(ROOT, 'tests/pages/audit'),
    bundle: true,
    minify: true,
    sourcemap: true,
    write: false,
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'error',
  });
  for (const { path, contents } of outputFiles) {
    const headers = { 'content-type': 'text/javascript; charset=utf-8' };
    server.route((_, response) => response.writeHead(200, headers).end(contents), path.slice(path.lastIndexOf('/')));
  }
  server.route((incoming, response) => {
    const upstream = request(`${modelUrl}/v1/chat/completions`, { method: 'POST' }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] })),
    );
    incoming.pipe(upstream.on('error', () => response.destroy()));
    response.on('close', () => upstream.destroy());
  }, '/api/chat');
  const url = server.page(`<style>${STYLE}</style><div id="app"></div><script src="/app.js"></script>`, {
    kit: false,
    path: '/',
  });
  return { address: (query = '') => `${url}?${query}`, close: server.close };
}
