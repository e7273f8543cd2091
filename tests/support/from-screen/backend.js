// The server's half of each carrier; pages/from-screen/carriers.js has the page's. A reply is a list of
// [ms after the request, kind, text]. Kind 'answer' is a delta, 'done' ends the reply, and a scene gives others their meaning.

import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server as SocketIo } from 'socket.io';
import { WebSocketServer } from 'ws';
import { CHAT_ENDING, chatEvent, sse } from '../streams.js';

/** A shape that no format has. */
const unknown = (kind, text) => JSON.stringify({ op: [kind, text] });

const asciiOnly = (json) => json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const escapeHtml = (text) =>
  text.replace(/[&<>"']/g, (char) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' })[char]);

/** As in protobuf, each string has a tag and a length before it, and some of those bytes look like text. */
function binary(kind, text) {
  const field = (bytes) => Buffer.concat([Buffer.from([0x0a, 0x80 | (bytes.length & 0x7f), bytes.length >> 7]), bytes]);
  return Buffer.concat([field(Buffer.from(kind)), field(Buffer.from(text)), Buffer.from([0x20, 0x01, 0xff])]);
}

const openAiEvent = (kind, text) => (kind === 'done' ? CHAT_ENDING : chatEvent({ content: text }));

let paths = 0;

/** Accepts WebSockets at a path of their own, and returns its URL. */
export function socketRoute(server, onSocket) {
  const path = `/socket/s${paths++}`;
  const sockets = new WebSocketServer({ noServer: true });
  server.httpServer.setMaxListeners(0).on('upgrade', (request, socket, head) => {
    if (request.url.split('?')[0] !== path) return;
    sockets.handleUpgrade(request, socket, head, (accepted) => onSocket(accepted.on('error', () => {})));
  });
  return server.origin.replace('http', 'ws') + path;
}

const overSocket = (encode) => (server, play) =>
  socketRoute(server, (socket) => socket.on('message', () => play((...event) => socket.send(encode(...event)))));

const open = (response, type) =>
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).flushHeaders();
const sendJson = (response, body) => (open(response, 'application/json'), response.end(JSON.stringify(body)));

const overResponse = (type, encode) => (server, play) =>
  server.route(async (request, response) => {
    await readText(request);
    open(response, type);
    await play((...event) => response.write(encode(...event)));
    response.end();
  });

function overSharedStream(server, play) {
  let stream;
  return server.route((request, response) => {
    if (request.method === 'POST') {
      play((kind, text) => stream.write(sse(unknown(kind, text))));
      return sendJson(response, { ok: true });
    }
    open((stream = response), 'text/event-stream');
    response.write(': open\n\n');
  });
}

function overSocketIo(server, play) {
  const path = `/io/s${paths++}/`;
  new SocketIo(server.httpServer, { path, serveClient: false, destroyUpgrade: false }).on('connection', (socket) =>
    socket.on('ask', () => play((kind, text) => socket.emit('piece', [kind, text]))),
  );
  return path;
}

const snapshots = overSocket((kind, text, soFar) => binary(kind, kind === 'answer' ? soFar : text));
const lines = overResponse('application/x-ndjson', (kind, text) => `${unknown(kind, text)}\n`);

const BACKENDS = {
  socket: overSocket(unknown),
  'escaped socket': overSocket((kind, text) => asciiOnly(unknown(kind, escapeHtml(text)))),
  'binary socket': snapshots,
  'blob socket': snapshots,
  'socket per answer': (server, play) =>
    socketRoute(server, (socket) =>
      socket.on('message', () => play((kind, text) => (kind === 'done' ? socket.close() : socket.send(text)))),
    ),
  'OpenAI socket': (server, play) =>
    socketRoute(server, (socket) =>
      socket.on('message', () =>
        play((kind, text) => {
          for (const [, data] of openAiEvent(kind, text).matchAll(/data: (.*)/g)) socket.send(data);
        }),
      ),
    ),
  worker: overSocket(unknown),
  'socket.io': overSocketIo,
  'socket.io polling': overSocketIo,
  fetch: lines,
  xhr: lines,
  'OpenAI fetch': overResponse('text/event-stream', openAiEvent),
  'misleading fetch': overResponse('text/event-stream', (kind, text) =>
    sse({ content: 'worker7 busy; ', op: [kind, text] }),
  ),
  html: overResponse('text/html; charset=utf-8', (kind, text) => `<span class="${kind}">${escapeHtml(text)}</span>\n`),
  'shared EventSource': overSharedStream,
  'shared fetch': overSharedStream,
  polling(server, play) {
    const waiting = [];
    return server.route((request, response) => {
      if (request.method === 'POST') play((kind, text) => waiting.push([kind, text]));
      sendJson(response, { op: request.method === 'POST' ? [] : waiting.splice(0) });
    });
  },
};

/** Answers each request with the next reply, and returns the URL to ask. No step is sent before its time. */
export function serveReplies(server, carrier, replies) {
  const left = [...replies];
  return BACKENDS[carrier](server, async (send) => {
    const asked = performance.now();
    let soFar = '';
    for (const [at, kind, text = ''] of left.shift() ?? []) {
      while (performance.now() < asked + at) await sleep(asked + at - performance.now());
      if (kind === 'answer') soFar += text;
      send(kind, text, soFar);
    }
  });
}
