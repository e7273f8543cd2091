import { once } from 'node:events';
import { createServer } from 'node:http';
import { Command } from 'commander';
import { portOption, repeatable } from '../arguments.js';
import { headerIn } from '../headers.js';
import { play } from '../model/play.js';
import { warn } from '../terminal.js';
import wasm from '../wasm.js';
import { testPage } from './page.js';

export default new Command('origin')
  .summary('a test stream to put behind your own proxies')
  .description(
    'Serves a test stream on every path, to put behind your own proxies in place of the backend. Each event carries ' +
      'the time at which it was written, so a buffer is proved, and no model is paid for. Test it with streamgauge ' +
      'path, or open the same address in a browser to test the path as far as that browser. The URL is the only ' +
      'line on stdout.',
  )
  .addOption(portOption())
  .option('--host <ADDRESS>', '0.0.0.0 for a proxy on another machine or in a container', '127.0.0.1')
  .option(
    '--header <NAME: VALUE>',
    'a response header that your backend sends, such as X-Accel-Buffering: no; repeatable',
    repeatable,
  )
  .action(run);

/** @param {{ port: number, host: string, header?: string[] }} values */
async function run({ port, host, header = [] }) {
  const headers = Object.fromEntries(header.map(headerIn));
  const page = await testPage();
  const stream = JSON.parse(wasm.testStream());
  const timestamp = () => `: t=${Math.round(performance.now())}\n`;

  const server = createServer((request, response) => {
    request.resume();
    response.setHeader('cache-control', 'no-store');
    if (request.method === 'GET' && request.headers.accept?.startsWith('text/html')) {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
      return;
    }
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    if (request.method === 'HEAD') response.end();
    else void play(response, stream, performance.now(), timestamp);
  });
  await once(server.listen(port, host), 'listening');

  const bound = /** @type {import('node:net').AddressInfo} */ (server.address());
  process.stdout.write(`http://${host.includes(':') ? `[${host}]` : host}:${bound.port}/\n`);
  warn('Serving a test stream on every path. Point your proxy at this address; Ctrl+C stops it.');
}
