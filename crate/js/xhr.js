import { ABORT, BODY_SO_FAR, CLOSE, FAIL } from './ops.js';
import { outsideApp } from './zone.js';

/**
 * @param {import('./tap.js').StartTap} start
 * @param {import('./gauge.js').Patch} patch
 */
export function hookXhr(start, patch) {
  /** @type {WeakMap<XMLHttpRequest, { args: any[], headers: any[], tap?: import('./tap.js').Tap, looks?: unknown }>} */
  const states = new WeakMap();

  /**
   * Reports what the request holds by now. Without an event, the app is about to discard it.
   * @type {(xhr: XMLHttpRequest, event?: Event) => void}
   */
  const update = (xhr, event) => {
    const state = states.get(xhr);
    const tap = state?.tap;
    if (!tap) return;
    const { status } = xhr;
    const done = xhr.readyState === 4;
    if (status) {
      // The engine gets the whole list, since asking for a header that CORS hides logs an error in Chromium.
      state.looks ??= tap.takeHead(status, (name) => xhr.getResponseHeader(name), xhr.getAllResponseHeaders());
      if (state.looks) tap.report(BODY_SO_FAR, xhr.response, event?.timeStamp);
      if (done) tap.reply(xhr.response);
    }
    if (done || !event) {
      states.delete(xhr);
      tap.report(done ? (status ? CLOSE : FAIL) : ABORT);
    }
  };

  /** @type {(this: XMLHttpRequest, event: Event) => void} */
  function listener(event) {
    update(this, event);
  }

  /** @type {(name: string, observe: (xhr: XMLHttpRequest, args: any[]) => void) => void} */
  const before = (name, observe) =>
    patch(XMLHttpRequest.prototype, name, (call, args, xhr) => {
      try {
        observe(xhr, args);
      } catch {
        // Arguments that cannot be read are for the browser to refuse.
      }
      return call();
    });

  // Both `open` and `abort` discard the response, and the app may call them from a listener that runs before ours.
  before('abort', (xhr) => update(xhr));
  before('open', (xhr, args) => {
    update(xhr);
    states.set(xhr, { args, headers: [] });
    outsideApp(() => xhr.addEventListener('readystatechange', listener, true));
  });
  before('setRequestHeader', (xhr, args) => states.get(xhr)?.headers.push(args));
  before('send', (xhr, [body]) => {
    const state = states.get(xhr);
    if (state) state.tap ??= start('xhr', { headers: state.headers }, state.args[1], state.args[0], body);
  });
}
