import { endingOf } from './taps.js';
import { outsideApp } from '../../host/zone.js';

/** Without reading ahead, an app that reads slowly would look like a slow network. */
const READ_AHEAD_BYTES = 2 ** 20;

/** @type {(stream: ReadableStream) => boolean} */
function isByteStream(stream) {
  try {
    stream.getReader({ mode: 'byob' }).releaseLock();
    return true;
  } catch {
    return false;
  }
}

/** @type {(tap: import('./taps.js').Tap, chunk: any) => void} */
function report(tap, chunk) {
  if (typeof chunk === 'string') tap.sendBytes(new TextEncoder().encode(chunk));
  else if (chunk instanceof Uint8Array) tap.sendBytes(chunk);
  else tap.misuse('a stream is not measured. Its chunks must be strings or Uint8Arrays: use `begin`.');
}

/**
 * A stream of the same chunks as `source`, each reported before the app gets it.
 * @param {ReadableStream} source
 * @param {import('./taps.js').Tap} tap
 * @param {AbortSignal | null} [signal]
 * @returns {{ stream: ReadableStream, failure: () => unknown }}
 */
export function passThrough(source, tap, signal) {
  /** @type {any} */
  let controller;
  /** @type {unknown} */
  let failure;
  let isStopped = false;
  // A byte stream only for a byte stream: it takes each chunk's buffer away from whoever made it.
  const isBytes = isByteStream(source);
  const reader = source.getReader();
  const isDrained = () => controller.desiredSize === READ_AHEAD_BYTES;
  const abort = () => fail(signal?.reason);

  function stop() {
    isStopped = true;
    signal?.removeEventListener('abort', abort);
  }

  /** @param {unknown} cause */
  function fail(cause) {
    failure = cause;
    stop();
    tap.end(endingOf(cause, signal));
    // The app gets what arrived before a failure. Each of its reads pulls, and so comes back here.
    if (signal?.aborted || isDrained()) controller.error(cause);
  }

  /** @type {(result: ReadableStreamReadResult<any>) => boolean} True if there is room for more. */
  function forward({ done, value }) {
    if (isStopped) return false;
    if (done) {
      // While data is unread, the signal is still listened to.
      if (isDrained()) stop();
      tap.end('closed');
      controller.close();
      controller.byobRequest?.respond(0);
      return false;
    }
    if (tap.wantsData()) report(tap, value);
    controller.enqueue(value);
    const hasRoom = controller.desiredSize > 0;
    if (!hasRoom && tap.wantsData()) tap.send('backpressure');
    return hasRoom;
  }

  /** One pull lasts until the queue is full, since a pull for each chunk would cost the page as much as decoding it. */
  async function pump() {
    while (await reader.read().then(forward, fail));
  }

  // Such a body fails on an abort even after the network has ended. Any other, WebKit's included, decides for itself.
  if (isBytes) signal?.addEventListener('abort', abort);
  reader.closed.catch(fail);
  const stream = new ReadableStream(
    /** @type {any} */ ({
      type: isBytes ? 'bytes' : undefined,
      start: (/** @type {unknown} */ given) => (controller = given),
      pull: () => outsideApp(pump),
      cancel(/** @type {unknown} */ reason) {
        stop();
        tap.end('aborted');
        return reader.cancel(reason);
      },
    }),
    { highWaterMark: READ_AHEAD_BYTES, size: isBytes ? undefined : (/** @type {any} */ chunk) => chunk?.length || 1 },
  );
  return { stream, failure: () => failure };
}
