// Hears what WebSockets send and receive. Hooks on the prototypes reach a socket that was opened before `install`, and
// see a message before the app can give its buffer away.
import { LONGEST_BYTES, bytesOf } from './payloads.js';
import { outsideApp } from '../../host/zone.js';

/**
 * @param {import('./taps.js').Taps} taps
 * @param {import('../../host/patcher.js').Patcher} patcher
 */
export function hookWebSocket(taps, { patch, intercept, onUndo }) {
  // Another library may put a class of its own in the global's place.
  const { prototype } = WebSocket;
  /** @type {WeakMap<WebSocket, { tap?: import('./taps.js').Tap, blobs?: Promise<void> }>} */
  const sockets = new WeakMap();
  /** @type {WeakSet<MessageEvent>} */
  const heard = new WeakSet();

  /** @param {WebSocket} socket */
  function stateOf(socket) {
    let state = sockets.get(socket);
    if (state) return state;
    const tap = taps.start({ transport: 'websocket', method: 'GET', url: socket.url });
    sockets.set(socket, (state = { tap }));
    tap?.open(true);
    const onClose = (/** @type {any} */ { wasClean, code }) =>
      inTurn(socket, () => tap?.end(wasClean ? { closedWith: code } : { failed: 'the connection was lost' }));
    outsideApp(() => addEventListener.call(socket, 'close', onClose));
    return state;
  }

  /** @type {(socket: WebSocket, step: () => unknown) => void} A Blob takes time to read, and what follows it waits. */
  function inTurn(socket, step) {
    const state = stateOf(socket);
    outsideApp(() => {
      const reading = state.blobs ? state.blobs.then(step) : step();
      if (reading)
        state.blobs = Promise.resolve(reading).then(
          () => {},
          () => {},
        );
    });
  }

  /** @param {WebSocket} socket */
  const isWanted = (socket) => stateOf(socket).tap?.matched || taps.wantsTraffic();

  /** @type {(event: MessageEvent, socket: WebSocket, data: any) => void} */
  function received(event, socket, data) {
    const { tap } = stateOf(socket);
    if (!isWanted(socket) || !tap?.wantsData() || heard.has(event)) return;
    heard.add(event);
    const post = (/** @type {unknown} */ content) =>
      typeof content === 'string'
        ? tap.sendText({ text: content.slice(-LONGEST_BYTES) }, event.timeStamp)
        : tap.sendBytes(bytesOf(content) ?? new Uint8Array(), event.timeStamp);
    inTurn(socket, () => (data instanceof Blob ? data.slice(-LONGEST_BYTES).arrayBuffer().then(post) : post(data)));
  }

  patch(prototype, 'send', (call, [body], socket) => {
    const isOpen = Object.prototype.isPrototypeOf.call(prototype, socket) && socket.readyState === 1;
    const isWorthIt = isOpen && (isWanted(socket) || (typeof body === 'string' && body.includes('"model"')));
    const tap = isWorthIt ? taps.start({ transport: 'websocket', method: 'SEND', url: socket.url, body }) : undefined;
    const result = call();
    tap?.open();
    tap?.end('closed');
    return result;
  });
  patch(prototype, 'close', (call, _, socket) => {
    const result = call();
    if (sockets.has(socket)) inTurn(socket, () => stateOf(socket).tap?.end('aborted'));
    return result;
  });

  const data = /** @type {Required<PropertyDescriptor>} */ (
    Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')
  );
  const get = intercept(data.get, (call, _, event) => {
    const [value, { target }] = [call(), event];
    if (Object.prototype.isPrototypeOf.call(prototype, target)) received(event, target, value);
    return value;
  });
  Reflect.defineProperty(MessageEvent.prototype, 'data', { get });
  onUndo(() => {
    if (Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')?.get === get)
      Reflect.defineProperty(MessageEvent.prototype, 'data', data);
  });
}
