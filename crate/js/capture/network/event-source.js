import { outsideApp } from '../../host/zone.js';

/** An EventSource opens for no other status or type. */
const HEADERS = new Map([['content-type', 'text/event-stream']]);

/**
 * @param {import('./taps.js').Taps} taps
 * @param {import('../../host/patcher.js').Patcher} patcher
 */
export function hookEventSource(taps, { patch }) {
  /** @type {WeakMap<EventSource, import('./taps.js').Tap | undefined>} */
  const tapped = new WeakMap();

  /** @type {(this: EventSource, event: any) => void} */
  function listener({ type, data, timeStamp }) {
    const tap = tapped.get(this);
    if (!tap) return;
    // A server may name its own events `open` and `error`.
    if (typeof data === 'string') {
      if (tap.wantsData()) tap.sendText({ named: [type, data] }, timeStamp);
    } else if (type === 'open') {
      tap.head(200, { get: (name) => HEADERS.get(name) ?? null }, () => [...HEADERS]);
    } else if (type === 'error') {
      // It reports every end as an error, and unless it has given up it connects again.
      tap.send('interrupted', timeStamp);
      if (this.readyState === EventSource.CLOSED) tap.end('closed');
    }
  }

  /** @type {(source: EventSource, type: string) => void} */
  const listen = (source, type) => outsideApp(() => addEventListener.call(source, type, listener));

  patch(globalThis, 'EventSource', (call) => {
    const source = call();
    const tap = taps.start({ transport: 'eventsource', url: source.url, method: 'GET' });
    tapped.set(source, tap);
    tap?.open(true);
    for (const type of ['open', 'message', 'error']) listen(source, type);
    return source;
  });
  // A named event goes only to listeners of that name, so streamgauge hears those that the app listens for.
  patch(EventSource.prototype, 'addEventListener', (call, [type], source) => {
    if (tapped.has(source)) listen(source, type);
    return call();
  });
  patch(EventSource.prototype, 'close', (call, _, source) => {
    tapped.get(source)?.end('aborted');
    return call();
  });
}
