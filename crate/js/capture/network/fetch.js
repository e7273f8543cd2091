import { passThrough } from './pass-through.js';
import { endingOf } from './taps.js';
import { outsideApp } from '../../host/zone.js';

/** @typedef {import('./taps.js').Tap} Tap */

/** A JSON reply under this size is already here, so a clone of it cannot hold a socket open. */
const SMALL_REPLY_BYTES = 4096;
/** Marks the `init` of a request that streamgauge makes itself. */
const OWN = Symbol.for('streamgauge.own');

/**
 * Gives a constructed Response, and its clones, what only the browser's own have.
 * @type {(copy: any, original: any, failure: () => unknown, signal?: AbortSignal | null) => Response}
 */
function disguise(copy, original, failure, signal) {
  /** @type {(name: string, value: unknown) => void} */
  const define = (name, value) => Object.defineProperty(copy, name, { value, configurable: true, writable: true });
  // Any failure of a constructed body becomes a TypeError in Chromium and an AbortError in Firefox,
  // so an app would take its own abort for a broken network, or the reverse.
  /** @param {any} error */
  const rethrow = (error) => {
    throw error?.name === (signal?.aborted ? 'AbortError' : 'TypeError') ? error : (failure() ?? error);
  };
  for (const name of ['url', 'type', 'redirected', 'headers']) define(name, original[name]);
  define('clone', () => disguise(Response.prototype.clone.call(copy), original, failure, signal));
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'].filter((name) => copy[name])) {
    define(name, () => {
      const reading = /** @type {any} */ (Response.prototype)[name].call(copy);
      return outsideApp(() => reading.catch(rethrow));
    });
  }
  return copy;
}

/** @type {(response: Response) => boolean} A subclass, a wrapper's additions, or a status that no constructor takes would be lost. */
const canBeCopied = (response) =>
  response.constructor === Response &&
  Object.keys(response).length === 0 &&
  response.status >= 200 &&
  response.status < 600;

/** @type {(response: Response, tap: Tap, signal?: AbortSignal | null) => Response} The response that the app gets. */
function tapResponse(response, tap, signal) {
  const { status, headers } = response;
  const length = () => Number(headers.get('content-length'));
  if (!tap.head(status, headers, () => [...headers])) {
    tap.end('lost');
  } else if (!response.body || [204, 205, 304].includes(status)) {
    tap.end('closed');
  } else if (length() && length() < SMALL_REPLY_BYTES && headers.get('content-type')?.includes('/json')) {
    passThrough(/** @type {ReadableStream} */ (response.clone().body), tap);
  } else if (canBeCopied(response)) {
    // Made before the body is locked, in case the constructor refuses a header or the status text.
    const init = new Response(null, response);
    const { stream, failure } = passThrough(response.body, tap, signal);
    return disguise(new Response(stream, init), response, failure, signal);
  } else {
    tap.end('lost');
  }
  return response;
}

/**
 * Hooks `fetch`, and returns `wrap`, which measures any other fetch function.
 * @param {import('./taps.js').Taps} taps
 * @param {import('../../host/patcher.js').Patcher} patcher
 * @returns {import('streamgauge').Gauge['wrap']}
 */
export function hookFetch(taps, { intercept, patch }) {
  /** @type {WeakMap<Response, Tap>} The responses that the app has been given. */
  const tapped = new WeakMap();

  /** @type {(wrapped: boolean, input: any, init: any) => { tap?: Tap, signal?: AbortSignal | null }} */
  function startTap(wrapped, input, init) {
    try {
      if (init?.[OWN]) return {};
      const [signal, method, headers] = ['signal', 'method', 'headers'].map((name) =>
        init?.[name] === undefined ? input[name] : init[name],
      );
      const call = { url: input.url ?? input, method: method ?? 'GET', headers, body: init?.body, wrapped };
      return { signal, tap: taps.start({ transport: 'fetch', ...call }) };
    } catch {
      // Arguments that cannot be read are for fetch itself to refuse.
      return {};
    }
  }

  /** @type {(response: Response, tap: Tap, signal?: AbortSignal | null) => Response} */
  function handOn(response, tap, signal) {
    try {
      // A wrapped fetch may call the hooked one, whose response is measured already.
      if (!tapped.has(response)) {
        const given = tapResponse(response, tap, signal);
        tapped.set(given, tap);
        return given;
      }
    } catch {
      // A wrapper's stand-in for a response, or a body that it has locked, goes on as it is.
    }
    tap.end('lost');
    return response;
  }

  /** @type {(wrapped: boolean) => import('../../host/patcher.js').Hook} */
  const hook =
    (wrapped) =>
    (call, [input, init]) => {
      const { tap, signal } = startTap(wrapped, input, init);
      const pending = call();
      if (!tap) return pending;
      tap.open();
      return outsideApp(async () => {
        try {
          return handOn(await pending, tap, signal);
        } catch (error) {
          tap.end(endingOf(error, signal));
          throw error;
        }
      });
    };

  patch(globalThis, 'fetch', hook(false));
  // A job's id is taken from the reply as the app reads it, which needs neither a clone nor a copy.
  for (const name of ['json', 'text']) {
    patch(globalThis.Response?.prototype, name, (call, _, response) => {
      const [tap, reading] = [tapped.get(response), call()];
      if (!tap) return reading;
      return outsideApp(async () => {
        const value = await reading;
        tap.reply(value);
        return value;
      });
    });
  }
  return (fetch) => intercept(fetch, hook(true));
}
