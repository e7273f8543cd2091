import { ABORT, CHUNK, CLOSE, FAIL } from './ops.js';

/**
 * @param {import('./tap.js').StartTap} start
 * @param {import('./gauge.js').Patch} patch
 */
export function hookEventSource(start, patch) {
  /** @type {WeakMap<EventSource, import('./tap.js').Tap>} */
  const taps = new WeakMap();
  const { prototype } = EventSource;
  const listen = prototype.addEventListener;

  /** @type {(this: EventSource, event: any) => void} */
  function listener({ type, data, timeStamp }) {
    const tap = taps.get(this);
    // The browser has taken the framing off; the engine gets it back, so that it has one reader for both.
    if (typeof data === 'string') {
      // `message` is seldom spelled out, and the bytes should be those of the wire: they give a buffer's size.
      const name = type === 'message' ? '' : `event: ${type}\n`;
      tap?.report(CHUNK, `${name}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`, timeStamp);
    } else if (type === 'open') {
      tap?.respond(200, (name) => (name === 'content-type' ? 'text/event-stream' : null), timeStamp);
    } else if (type === 'error') {
      // The browser reconnects only after a response that ended; what follows is no part of this record.
      tap?.report(this.readyState ? FAIL : CLOSE, 0, timeStamp);
      taps.delete(this);
    }
  }

  patch(globalThis, 'EventSource', (call) => {
    const source = call();
    const tap = start('eventsource', source.url, 'GET');
    if (tap) {
      taps.set(source, tap);
      for (const type of ['open', 'message', 'error']) listen.call(source, type, listener);
    }
    return source;
  }, prototype);
  // A named event goes only to listeners of that name, so the kit hears those that the app listens for.
  patch(prototype, 'addEventListener', (call, [type], source) => {
    if (taps.has(source)) listen.call(source, type, listener);
    return call();
  });
  patch(prototype, 'close', (call, _, source) => {
    taps.get(source)?.report(ABORT);
    return call();
  });
}
