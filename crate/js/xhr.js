import { ABORT, CHUNK, CLOSE, FAIL, FORGET } from './ops.js';

/**
 * @param {import('./tap.js').StartTap} start
 * @param {import('./gauge.js').Patch} patch
 */
export function hookXhr(start, patch) {
  /** @type {WeakMap<XMLHttpRequest, { args: any[], tap?: import('./tap.js').Tap, looks?: boolean, read: number }>} */
  const states = new WeakMap();

  /**
   * Reports what the request holds by now.
   * @type {(xhr: XMLHttpRequest, time?: number, stopping?: boolean) => void}
   */
  const update = (xhr, time, stopping) => {
    const state = states.get(xhr);
    const tap = state?.tap;
    if (!tap) return;
    const { status, responseType } = xhr;
    const done = xhr.readyState === 4;
    if (status) {
      const readable = /^(text|json|)$/.test(responseType);
      // Asking for a header that CORS hides logs an error in Chromium; the list of all of them does not.
      state.looks ??= tap.respond(
        status,
        ((all) => (name) => all.match(RegExp(`^${name}: (.*)`, 'm'))?.[1] ?? null)(xhr.getAllResponseHeaders()),
        time,
      );
      if (!readable) tap.report(FORGET);
      else if (state.looks && xhr.response) {
        const text = responseType === 'json' ? JSON.stringify(xhr.response) : xhr.response;
        if (text.length > state.read) tap.report(CHUNK, text.slice(state.read), time);
        state.read = text.length;
      }
      if (done && readable && state.args[0].toUpperCase() === 'POST') tap.reply(xhr.response);
    }
    if (done || stopping) {
      states.delete(xhr);
      tap.report(done ? (status ? CLOSE : FAIL) : ABORT, 0, time);
    }
  };

  /** @type {(this: XMLHttpRequest, event: Event) => void} */
  function listener(event) {
    try {
      update(this, event.timeStamp);
    } catch {}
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
  before('abort', (xhr) => update(xhr, undefined, true));
  before('open', (xhr, args) => {
    update(xhr, undefined, true);
    states.set(xhr, { args, read: 0 });
    xhr.addEventListener('readystatechange', listener, true);
  });
  before('send', (xhr, [body]) => {
    const state = states.get(xhr);
    if (state) state.tap ??= start('xhr', state.args[1], state.args[0], body);
  });
}
