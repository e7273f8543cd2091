// A backend that writes an answer at a steady pace, by HTTP and by FastCGI, and serves the page that reads it.
import { readFile } from 'node:fs/promises';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import compression from 'compression';
import express from 'express';

const WORDS = 'the river carries small stones down from hills and leaves them where it slows near a bend'.split(' ');
const PING_MS = 250;
const KIT = new URL('../../../dist/streamgauge.js', import.meta.url);
const PAGE = new URL('./page.html', import.meta.url);

function chunk(delta, finish = null) {
  const choices = [{ index: 0, delta, finish_reason: finish }];
  const event = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'paced', choices };
  return `data: ${JSON.stringify(event)}\n\n`;
}

/**
 * Writes the answer that the query asks for: `events` deltas, `gap` ms apart from `first` ms, with `stamps` or as
 * `plain` text, and with a `pause` of that many ms half-way, which `pings` fills with comments.
 */
async function writeAnswer(query, write, isOpen) {
  const {
    events = 120,
    gap = 20,
    first = 200,
    pause = 0,
  } = Object.fromEntries([...query].map(([name, value]) => [name, Number(value)]));
  const stamp = () => (query.has('stamps') ? `: t=${Date.now()}\n` : '');
  await sleep(first);
  for (let index = 0; index < events && isOpen(); index++) {
    for (let left = index === events >> 1 ? pause : 0; left > 0; left -= PING_MS) {
      await sleep(Math.min(left, PING_MS));
      if (query.has('pings')) write(': ping\n\n');
    }
    const content = `${WORDS[(index * 7 + (index >> 2)) % WORDS.length]} `;
    write(query.has('plain') ? content : stamp() + chunk({ content }));
    // Never catches up after a late timer, which would be a burst of the backend's own.
    await sleep(gap);
  }
  if (!query.has('plain')) write(`${chunk({}, 'stop')}data: [DONE]\n\n`);
}

function headersFor(query) {
  return {
    'Content-Type': query.has('plain') ? 'text/plain; charset=utf-8' : 'text/event-stream',
    ...(query.has('accel') && { 'X-Accel-Buffering': 'no' }),
    ...(query.has('no-transform') && { 'Cache-Control': 'no-transform' }),
  };
}

const queryOf = (url) => new URLSearchParams(url.split('?')[1]);

async function answer(request, response, written) {
  const query = queryOf(request.url);
  request.resume();
  response.writeHead(200, headersFor(query));
  response.flushHeaders();
  const write = (text) => {
    written.push(Date.now());
    response.write(text);
    if (query.has('flush')) response.flush();
  };
  await writeAnswer(query, write, () => !response.destroyed);
  response.end();
}

const FASTCGI = { end: 3, params: 4, stdin: 5, stdout: 6 };

function fastCgiRecord(type, content) {
  return Buffer.concat([Buffer.from([1, type, 0, 1, content.length >> 8, content.length & 255, 0, 0]), content]);
}

/** Each name and value follows their two lengths, of one byte or of four with the top bit set. */
function fastCgiParam(params, wanted) {
  let at = 0;
  const length = () => (params[at] < 128 ? params[at++] : params.readUInt32BE((at += 4) - 4) & 0x7fff_ffff);
  const text = (bytes) => params.toString('latin1', at, (at += bytes));
  while (at < params.length) {
    const [name, value] = [length(), length()].map(text);
    if (name === wanted) return value;
  }
  return '';
}

/** The least of a FastCGI responder: one request a connection, as PHP-FPM behind Apache has. */
function answerFastCgi(socket) {
  let received = Buffer.alloc(0);
  let params = Buffer.alloc(0);
  const write = (text) => socket.write(fastCgiRecord(FASTCGI.stdout, Buffer.from(text)));
  async function respond() {
    const query = new URLSearchParams(fastCgiParam(params, 'QUERY_STRING'));
    write(
      `${Object.entries(headersFor(query))
        .map((header) => `${header.join(': ')}\r\n`)
        .join('')}\r\n`,
    );
    await writeAnswer(query, write, () => socket.writable);
    write('');
    socket.end(fastCgiRecord(FASTCGI.end, Buffer.alloc(8)));
  }
  socket.on('error', () => socket.destroy());
  socket.on('data', (data) => {
    received = Buffer.concat([received, data]);
    while (received.length >= 8) {
      const [type, length] = [received[1], received.readUInt16BE(4)];
      if (received.length < 8 + length + received[6]) return;
      if (type === FASTCGI.params) params = Buffer.concat([params, received.subarray(8, 8 + length)]);
      if (type === FASTCGI.stdin && length === 0) void respond();
      received = received.subarray(8 + length + received[6]);
    }
  });
}

/** `/chat` is the answer; `/compressed/chat` is the same behind Express's `compression`. */
export async function startBackend() {
  const app = express();
  app.get('/', async (_, response) => response.type('html').send(await readFile(PAGE)));
  app.get('/streamgauge.js', async (_, response) => response.type('js').send(await readFile(KIT)));
  const written = [];
  app.use('/compressed', compression());
  app.all(['/chat', '/compressed/chat'], (request, response) => answer(request, response, written));
  const http = app.listen(0, '127.0.0.1');
  const fastCgi = net.createServer({ noDelay: true }, answerFastCgi).listen(0, '127.0.0.1');
  await Promise.all([once(http, 'listening'), once(fastCgi, 'listening')]);
  return {
    port: http.address().port,
    fastCgiPort: fastCgi.address().port,
    /** The moment of each write by HTTP, on this machine's clock. */
    written,
    close() {
      http.close();
      http.closeAllConnections();
      fastCgi.close();
    },
  };
}
