import { ABORT, CLOSE, FAIL, FORGET } from './ops.js';
import { passThrough } from './pass-through.js';

/** A JSON reply up to this size is already here, so a clone of it cannot hold a socket open. */
const SMALL_REPLY_BYTES = 4096;

/**
 * Gives a constructed Response, and its clones, what only the browser can set.
 * @type {(copy: Response, original: Response) => Response}
 */
const disguise = (copy, original) => {
  const clone = () => disguise(Response.prototype.clone.call(copy), original);
  const { url, type, redirected, headers } = original;
  for (const [name, value] of Object.entries({ url, type, redirected, headers, clone })) {
    Object.defineProperty(copy, name, { value, configurable: true, writable: value === clone });
  }
  return Object.assign(copy, original);
};

/**
 * Hooks `fetch`, and returns the trap that measures any other fetch function.
 * @param {import('./tap.js').StartTap} start
 * @param {import('./gauge.js').Patch} patch
 * @returns {import('./gauge.js').Trap}
 */
export function hookFetch(start, patch) {
  /** Each response and error that a hook has handed on, so that a hook above it adds no second record. */
  const taps = new WeakMap();

  /** @type {(response: Response, tap: import('./tap.js').Tap, signal?: AbortSignal | null) => Response} */
  const tapResponse = (response, { respond, report }, signal) => {
    const { status, headers } = response;
    if (!respond(status, (name) => headers.get(name))) return response;
    if (!response.body) {
      report(CLOSE);
      return response;
    }
    const length = Number(headers.get('content-length'));
    if (length && length <= SMALL_REPLY_BYTES && headers.get('content-type')?.includes('/json')) {
      passThrough(/** @type {ReadableStream} */ (response.clone().body), report);
      return response;
    }
    // This throws for a status that only the network can give, before the body is touched.
    const { constructor } = new Response(null, response);
    if (constructor !== response.constructor) throw response;
    return disguise(new Response(passThrough(response.body, report, signal), response), response);
  };

  /** @type {import('./gauge.js').Trap} */
  const trap = (call, [input, init]) => {
    /** @type {import('./tap.js').Tap | undefined} */
    let found;
    /** @type {AbortSignal | null | undefined} */
    let signal;
    try {
      signal = init?.signal === undefined ? input.signal : init.signal;
      found = start('fetch', input.url ?? input, init?.method ?? input.method ?? 'GET', init?.body, {
        headers: init?.headers ?? input.headers,
      });
    } catch {
      // Arguments that cannot be read are for fetch itself to refuse.
    }
    const tap = found;
    const pending = call();
    if (!tap) return pending;
    return Promise.resolve(pending).then(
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
    );
  };

  patch(globalThis, 'fetch', trap);
  // A job's id is taken from the reply as the app reads it, which needs neither a clone nor a copy.
  for (const name of ['json', 'text']) {
    patch(Response.prototype, name, (call, _, response) => {
      const tap = taps.get(response);
      return tap ? call().then((/** @type {unknown} */ value) => (tap.reply(value), value)) : call();
    });
  }
  return trap;
}
