import { outsideApp } from '../../host/zone.js';

/**
 * @typedef {object} Exchange One use of an XMLHttpRequest.
 * @property {string} method
 * @property {unknown} url
 * @property {string[][]} headers
 * @property {import('./taps.js').Tap} [tap]
 * @property {number} [taken] How much of the response's text has been reported. Set with the response's head.
 */

/** @type {(xhr: XMLHttpRequest) => [string, string][]} Asking by name for a header that CORS hides logs an error in Chromium. */
const headersOf = (xhr) =>
  [...xhr.getAllResponseHeaders().matchAll(/^(.+?): (.*)/gm)].map(([, name, value]) => [name, value]);

/** @type {(exchange: Exchange, response: any) => Uint8Array} */
function newBytes(exchange, response) {
  if (response instanceof ArrayBuffer) return new Uint8Array(response);
  // Any other response than text is null until it is whole.
  const text = typeof response === 'string' ? response : response ? JSON.stringify(response) : '';
  const from = exchange.taken;
  exchange.taken = text.length;
  return new TextEncoder().encode(text.slice(from));
}

/**
 * @param {import('./taps.js').Taps} taps
 * @param {import('../../host/patcher.js').Patcher} patcher
 */
export function hookXhr(taps, { patch }) {
  /** @type {WeakMap<XMLHttpRequest, Exchange>} */
  const exchanges = new WeakMap();

  /**
   * Reports what the request holds by now. Without an event, the app is about to discard it.
   * @type {(xhr: XMLHttpRequest, event?: Event) => void}
   */
  function update(xhr, event) {
    const exchange = exchanges.get(xhr);
    const tap = exchange?.tap;
    if (!tap) return;
    const { status } = xhr;
    const isDone = xhr.readyState === 4;
    if (status) {
      if (exchange.taken === undefined)
        tap.head(status, { get: (name) => xhr.getResponseHeader(name) }, () => headersOf(xhr));
      exchange.taken ??= 0;
      if (tap.wantsData()) tap.sendBytes(newBytes(exchange, xhr.response), event?.timeStamp);
      if (isDone && exchange.method.toUpperCase() === 'POST') tap.reply(xhr.response);
    }
    if (isDone || !event) {
      exchanges.delete(xhr);
      tap.end(isDone ? (status ? 'closed' : { failed: 'the connection failed' }) : 'aborted');
    }
  }

  /** @type {(this: XMLHttpRequest, event: Event) => void} */
  function listener(event) {
    update(this, event);
  }

  /** @type {(name: string, observe: (xhr: XMLHttpRequest, args: any[]) => void) => void} */
  const before = (name, observe) =>
    patch(XMLHttpRequest.prototype, name, (call, args, xhr) => {
      try {
        outsideApp(() => observe(xhr, args));
      } catch {
        // Arguments that cannot be read are for the browser to refuse.
      }
      return call();
    });

  // Both `open` and `abort` discard the response, and the app may call them from a listener that runs before ours.
  before('abort', (xhr) => update(xhr));
  before('open', (xhr, [method, url]) => {
    update(xhr);
    exchanges.set(xhr, { method: String(method), url, headers: [] });
    xhr.addEventListener('readystatechange', listener, true);
  });
  before('setRequestHeader', (xhr, args) => exchanges.get(xhr)?.headers.push(args));
  before('send', (xhr, [body]) => {
    const exchange = exchanges.get(xhr);
    if (!exchange || exchange.tap) return;
    exchange.tap = taps.start({ transport: 'xhr', ...exchange, body });
    exchange.tap?.open();
  });
}
