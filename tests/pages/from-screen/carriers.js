// The page's half of each carrier. Each connects, and gives the function that sends a prompt.
// `take(kind, text)` gets what comes back; support/from-screen/backend.js is the other half.

import { io } from 'socket.io-client';

const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
const post = (url, prompt) => fetch(url, { method: 'POST', body: JSON.stringify({ said: prompt }) });
const unknown = (take) => (json) => take(...JSON.parse(json).op);
const eventData = (read) => (line) => line.startsWith('data: ') && read(line.slice(6));
const htmlElement = (html) => new DOMParser().parseFromString(`<body>${html}`, 'text/html').body;

const openAi = (take) => (data) => {
  if (data === '[DONE]') return take('done', '');
  const { content } = JSON.parse(data).choices[0].delta;
  if (content) take('answer', content);
};

const chatRequest = (prompt) =>
  JSON.stringify({ model: 'test-model', stream: true, messages: [{ role: 'user', content: prompt }] });

async function connect(url, read, { binaryType = 'blob', encode = (said) => JSON.stringify({ said }) } = {}) {
  const socket = Object.assign(new WebSocket(url), { binaryType, onmessage: ({ data }) => read(data) });
  await event(socket, 'open');
  return (prompt) => socket.send(encode(prompt));
}

function snapshots(take) {
  let shown = '';
  return (buffer) => {
    const bytes = new Uint8Array(buffer);
    const kindEnd = 3 + (bytes[1] & 0x7f);
    const [kind, text] = [bytes.subarray(3, kindEnd), bytes.subarray(kindEnd + 3, -3)].map((part) =>
      new TextDecoder().decode(part),
    );
    take(kind, kind === 'answer' ? text.slice(shown.length) : text);
    if (kind === 'answer' || kind === 'done') shown = text;
  };
}

const encodeBinary = (prompt) => new Uint8Array([0x5a, 0xaa, 0x01, ...new TextEncoder().encode(prompt), 0x12, 0x00]);

const socketIo = (transport) => async (path, take) => {
  const socket = io({ path, transports: [transport] }).on('piece', (piece) => take(...piece));
  await new Promise((resolve) => socket.on('connect', resolve));
  return (said) => socket.emit('ask', { said });
};

const responseLines = (read) => (url, take) => async (prompt) => readLines((await post(url, prompt)).body, read(take));

export const CARRIERS = {
  socket: (url, take) => connect(url, unknown(take)),
  'escaped socket': (url, take) =>
    connect(
      url,
      unknown((kind, html) => take(kind, htmlElement(html).textContent)),
    ),
  'binary socket': (url, take) => connect(url, snapshots(take), { binaryType: 'arraybuffer', encode: encodeBinary }),
  'blob socket'(url, take) {
    const read = snapshots(take);
    let inOrder = Promise.resolve();
    return connect(url, (blob) => (inOrder = inOrder.then(() => blob.arrayBuffer()).then(read)), {
      encode: encodeBinary,
    });
  },
  'socket per answer': (url, take, sending) => (prompt) => {
    const socket = new WebSocket(url);
    socket.onopen = () => sending(() => socket.send(prompt));
    socket.onmessage = ({ data }) => take('answer', data);
    socket.onclose = () => take('done', '');
  },
  'OpenAI socket': (url, take) => connect(url, openAi(take), { encode: chatRequest }),
  async worker(url, take) {
    const source = `const socket = new WebSocket('${url}');
      socket.onopen = () => postMessage('open');
      socket.onmessage = ({ data }) => postMessage(data);
      onmessage = ({ data }) => socket.send(data);`;
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
    await event(worker, 'message');
    worker.onmessage = ({ data }) => unknown(take)(data);
    return (prompt) => worker.postMessage(prompt);
  },
  'socket.io': socketIo('websocket'),
  'socket.io polling': socketIo('polling'),
  fetch: responseLines(unknown),
  'misleading fetch': responseLines((take) => eventData(unknown(take))),
  html: responseLines((take) => (line) => {
    const span = htmlElement(line).firstElementChild;
    take(span.className, span.textContent);
  }),
  'OpenAI fetch': (url, take) => async (prompt) =>
    readLines((await fetch(url, { method: 'POST', body: chatRequest(prompt) })).body, eventData(openAi(take))),
  xhr: (url, take) => (prompt) => {
    const request = new XMLHttpRequest();
    let read = 0;
    request.onprogress = request.onload = () => {
      const lines = request.responseText.split('\n').slice(read, -1);
      read += lines.length;
      lines.forEach(unknown(take));
    };
    request.open('POST', url);
    request.send(JSON.stringify({ said: prompt }));
  },
  async 'shared EventSource'(url, take) {
    const source = Object.assign(new EventSource(url), { onmessage: ({ data }) => unknown(take)(data) });
    await event(source, 'open');
    return async (prompt) => (await post(url, prompt)).json();
  },
  async 'shared fetch'(url, take) {
    // Leaving the page breaks the stream.
    readLines((await fetch(url)).body, eventData(unknown(take))).catch(() => {});
    return async (prompt) => (await post(url, prompt)).json();
  },
  polling: (url, take) => async (prompt) => {
    let { op } = await (await post(url, prompt)).json();
    while (op.at(-1)?.[0] !== 'done') {
      await sleep(100);
      ({ op } = await (await fetch(url)).json());
      for (const piece of op) take(...piece);
    }
  },
};
