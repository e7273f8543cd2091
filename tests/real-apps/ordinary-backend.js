// The servers behind the ordinary pages. None of them has a model.

import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from 'socket.io';
import { WebSocketServer } from 'ws';
import { startServer } from '../support/server.js';

const STEPS = [
  'Fetching the sources',
  'Compiling the library',
  'Running the checks',
  'Packing the files',
  'Sending them to the shelf',
  'Cleaning up after the job',
  'The job has finished.',
];

async function oneByOne(items, gapMs, send) {
  for (const item of items) await sleep(gapMs).then(() => send(item));
}

const reply = (response, type, body, status = 200) => response.writeHead(status, { 'content-type': type }).end(body);

const ROUTES = {
  async '/rows'(request, response) {
    const { page = 1, filter = [], query = filter[0]?.value ?? 'anything' } = await json(request);
    const data = ['A short', 'A long', 'Another'].map((kind) => ({
      title: `${kind} book about ${query}, part ${page}`,
    }));
    reply(response, 'application/json', JSON.stringify({ last_page: 6, data }));
  },
  async '/run'(_, response) {
    response.writeHead(200, { 'content-type': 'text/plain' });
    await oneByOne(STEPS, 150, (step) => response.write(`${step}\n`));
    response.end();
  },
  '/preview': async (request, response) =>
    reply(response, 'text/html', `<p>Preview: ${(await json(request)).text}</p>`),
  '/subscribe': (_, response) => reply(response, 'application/json', '{"ok":true}'),
  '/jobs': (_, response) =>
    reply(
      response,
      'text/html',
      '<ol hx-ext="sse" sse-connect="/steps" sse-swap="message" sse-close="done" hx-swap="beforeend"></ol>',
    ),
  async '/steps'(_, response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await oneByOne(STEPS, 150, (step) => response.write(`data: <li>${step}</li>\n\n`));
    response.end('event: done\ndata: \n\n');
  },
  async '/comments'(request, response) {
    const comments = [
      new URLSearchParams(await text(request)).get('message'),
      'Your comment will be public once a moderator has read it.',
    ];
    response.writeHead(200, { 'content-type': 'text/vnd.turbo-stream.html' });
    await oneByOne(comments, 100, (comment) =>
      response.write(
        `<turbo-stream action="append" target="comments"><template><p>${comment}</p></template></turbo-stream>`,
      ),
    );
    response.end();
  },
  '/bicycles': (_, response) =>
    reply(response, 'application/json', '{"error":"That name is taken by another bicycle."}', 422),
};

const SOCKETS = {
  '/shell': (socket, keys) => {
    if (keys !== '\r') return socket.send(keys);
    oneByOne(`\r\n${STEPS.join('\r\n')}\r\n$ `.match(/[^]{1,17}/g), 60, (piece) => socket.send(piece));
  },
  '/document': (socket, change) => {
    if (!change.includes('\\n')) return;
    oneByOne('I agree, and would move the meeting to Friday.', 40, (insert) => socket.send(JSON.stringify({ insert })));
  },
};

export async function startOrdinaryBackend() {
  const server = await startServer();
  for (const [path, handler] of Object.entries(ROUTES)) server.route(handler, path);
  const sockets = new WebSocketServer({ noServer: true });
  server.httpServer.on('upgrade', (request, connection, head) => {
    const answer = SOCKETS[request.url];
    if (answer)
      sockets.handleUpgrade(request, connection, head, (socket) =>
        socket.on('message', (data) => answer(socket, String(data))),
      );
  });
  new Server(server.httpServer, { destroyUpgrade: false }).on('connection', (socket) =>
    socket.on('message', async (message) => {
      const events = [
        ['message', message],
        ['typing', 'A friend is typing…'],
        ['message', 'Yes, I can come along.'],
        ['message', 'Shall I bring the long ladder as well?'],
        ['typing', ''],
      ];
      await oneByOne(events, 400, (event) => socket.emit(...event));
    }),
  );
  return server;
}
