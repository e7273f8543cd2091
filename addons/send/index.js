import { outsideApp } from '../../crate/js/zone.js';
import { JSONL } from './jsonl.js';
import { otlp } from './otlp.js';
import { outbox } from './outbox.js';
import { sender } from './sender.js';

/** @type {typeof import('streamgauge/send').send} */
export function send(gauge, options) {
  const { url, format = 'jsonl', serviceName = 'streamgauge', headers, storage = true } = options ?? {};
  if (!url) throw new TypeError('send needs the url of a collector: send(gauge, { url })');
  if (format !== 'jsonl' && format !== 'otlp')
    throw new TypeError(`send's format is 'jsonl' or 'otlp', not '${format}'`);
  if (!globalThis.document) return () => {};

  const encoding = format === 'otlp' ? otlp(serviceName) : JSONL;
  // Both throw on a mistake, which fetch would otherwise pass off as a network failure.
  const address = new URL(url, document.baseURI).href;
  const allHeaders = { 'content-type': encoding.type, ...Object.fromEntries(new Headers(headers)) };

  return outsideApp(() => {
    const queue = sender(address, allHeaders, encoding, storage ? outbox(`${format} ${address}`) : undefined);
    const listening = new AbortController();
    /** @type {(target: EventTarget, type: string, listener: () => void) => void} */
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: listening.signal });
    const followVisibility = () => queue.pageIs(document.visibilityState);

    on(window, 'pagehide', () => queue.pageIs('leaving'));
    on(window, 'pageshow', followVisibility);
    on(document, 'visibilitychange', () => queue.isLeaving() || followVisibility());
    on(window, 'online', queue.retryNow);
    followVisibility();
    const unsubscribe = gauge.onRecord((record) => outsideApp(() => queue.add(encoding.encode(record))));

    return () => {
      unsubscribe();
      listening.abort();
      outsideApp(queue.stop);
    };
  });
}
