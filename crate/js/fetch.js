import { ABORT, CLOSE, FAIL, FORGET } from './ops.js';
import { passThrough } from './pass-through.js';
import { outsideApp } from './zone.js';

/** A JSON reply under this size is already here, so a clone of it cannot hold a socket open. */
const SMALL_REPLY_BYTES = 4096;

/**
 * Gives a constructed Response, and its clones, what only the browser's own have.
 * @type {(copy: any, original: any, tap: import('./tap.js').Tap, signal?: AbortSignal | null) => Response}
 */
const disguise = (copy, original, tap, signal) => {
  /** @type {(name: string, value: unknown) => void} */
  const define = (name, value) => Object.defineProperty(copy, name, { value, configurable: true, writable: true });
  for (const name of ['url', 'type', 'redirected', 'headers']) define(name, original[name]);
  define('clone', () => disguise(Response.prototype.clone.call(copy), original, tap, signal));
  // Any failure of a constructed body becomes a TypeError in Chromium and an AbortError in Firefox,
  // so an app would take its own abort for a broken network, or the reverse.
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    const rethrow = (/** @type {any} */ error) => {
      throw error?.name === (signal?.aborted ? 'AbortError' : 'TypeError') ? error : (tap.failure ?? error);
    };
    if (copy[name]) define(name, () => /** @type {any} */ (Response.prototype)[name].call(copy).catch(rethrow));
  }
  return copy;
};

/**
 * Hooks `fetch`, and returns the trap that measures any other fetch function.
 * @param {import('./tap.js').StartTap} start
 * @param {import('./gauge.js').Patch} patch
 * @returns {import('./gauge.js').Trap}
 */
export function hookFetch(start, patch) {
  // A wrapped fetch may call the hooked one. What that has handed on makes no second record.
  const taps = new WeakMap();

  /** @type {(response: Response, tap: import('./tap.js').Tap, signal?: AbortSignal | null) => Response} */
  const tapResponse = (response, tap, signal) => {
    const { status, headers } = response;
    if (!tap.takeHead(status, (name) => headers.get(name), headers)) return response;
    const length = Number(headers.get('content-length'));
    if (!response.body || [204, 205, 304].includes(status)) {
      tap.report(CLOSE);
    } else if (length && length < SMALL_REPLY_BYTES && headers.get('content-type')?.includes('/json')) {
      passThrough(/** @type {ReadableStream} */ (response.clone().body), tap);
    } else {
      // A status that no constructor takes, a subclass, or a wrapper's additions cannot be copied: leave those alone.
      if (new Response(null, response).constructor !== response.constructor || Object.keys(response)[0]) throw response;
      return disguise(new Response(passThrough(response.body, tap, signal), response), response, tap, signal);
    }
    return response;
  };

  /** @type {(wrapped: boolean) => import('./gauge.js').Trap} */
  const trap = (wrapped) => (call, [input, init]) => {
    /** @type {any} */
    let tap;
    /** @type {AbortSignal | null | undefined} */
    let signal;
    try {
      /** @param {string} name */
      const given = (name) => (init?.[name] === undefined ? input[name] : init[name]);
      signal = given('signal');
      tap = start('fetch', { wrapped, headers: given('headers') }, input.url ?? input, given('method') ?? 'GET', init?.body);
    } catch {
      // Arguments that cannot be read are for fetch itself to refuse.
    }
    if (!tap) return call();
    const pending = call();
    return outsideApp(() => Promise.resolve(pending).then(
      (response) => {
        try {
          if (taps.has(response)) throw response;
          taps.set((response = tapResponse(response, tap, signal)), tap);
        } catch {
          tap.report(FORGET);
        }
        return response;
      },
      (error) => {
        tap.report(signal?.aborted ? ABORT : FAIL, error);
        throw error;
      },
    ));
  };

  patch(globalThis, 'fetch', trap(false));
  // A job's id is taken from the reply as the app reads it, which needs neither a clone nor a copy.
  for (const name of ['json', 'text']) {
    patch(Response.prototype, name, (call, _, response) => {
      const tap = taps.get(response);
      const pending = call();
      return tap ? outsideApp(() => pending.then((/** @type {unknown} */ value) => (tap.reply(value), value))) : pending;
    });
  }
  return trap(true);
}
