import { once } from 'node:events';
import { createServer } from 'node:http';
import { refuse, wholeNumber } from '../arguments.js';
import { headerIn } from '../headers.js';
import { warn } from '../terminal.js';
import { testPage } from './page.js';
import { writeStream } from './stream.js';

export const help = `streamgauge origin

Serves a test stream on every path, to put behind your own proxies in place of the backend. Each event carries the
time at which it was written, so a buffer is proved, and no model is paid for. Test it with streamgauge path, or
open the same address in a browser to test the path as far as that browser. The URL is the only line on stdout.

  --port N                 default: any free port
  --host ADDRESS           default 127.0.0.1; 0.0.0.0 for a proxy on another machine or in a container
  --header 'NAME: VALUE'   a response header that your backend sends, such as X-Accel-Buffering: no; repeatable
`;

/** @type {import('../arguments.js').Flags} */
export const flags = {
  port: { type: 'string', default: '0' },
  host: { type: 'string', default: '127.0.0.1' },
  header: { type: 'string', multiple: true, default: [] },
};

const LAST_PORT = 65_535;

/** @type {(values: { port: string, host: string, header: string[] }, operands: string[]) => Promise<void>} */
export async function run({ port, host, header }, operands) {
  if (operands.length > 0) refuse(`origin takes only options, not "${operands[0]}".`);
  if (wholeNumber('--port', port) > LAST_PORT) refuse(`--port is at most ${LAST_PORT}.`);
  const headers = Object.fromEntries(header.map(headerIn));
  const page = await testPage();

  const server = createServer((request, response) => {
    request.resume();
    response.setHeader('cache-control', 'no-store');
    if (request.method === 'GET' && request.headers.accept?.startsWith('text/html')) {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
      return;
    }
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    if (request.method === 'HEAD') response.end();
    else void writeStream(response);
  });
  await once(server.listen(Number(port), host), 'listening');

  const bound = /** @type {import('node:net').AddressInfo} */ (server.address());
  process.stdout.write(`http://${host.includes(':') ? `[${host}]` : host}:${bound.port}/\n`);
  warn('Serving a test stream on every path. Point your proxy at this address; Ctrl+C stops it.');
}
