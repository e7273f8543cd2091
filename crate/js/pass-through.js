import { ABORT, BACKPRESSURE, CHUNK, CLOSE, FAIL } from './ops.js';
import { outsideApp } from './zone.js';

/** Without reading ahead, an app that reads slowly would look like a slow network. */
const READ_AHEAD_BYTES = 2 ** 20;

/**
 * A stream of the same chunks as `source`, each reported before the app gets it.
 * @param {ReadableStream} source
 * @param {import('./tap.js').Tap} tap
 * @param {AbortSignal | null} [signal]
 * @returns {ReadableStream}
 */
export function passThrough(source, tap, signal) {
  /** @type {any} */
  let controller;
  /** @type {'bytes' | undefined} */
  let type;
  let stopped = false;

  const isDrained = () => controller.desiredSize === READ_AHEAD_BYTES;
  /** @type {(op: number, cause?: unknown) => void} */
  const stop = (op, cause) => {
    stopped = true;
    signal?.removeEventListener('abort', abort);
    tap.report(op, cause);
  };
  /** @param {unknown} cause */
  const fail = (cause) => {
    stop(signal?.aborted ? ABORT : FAIL, (tap.failure = cause));
    // The app gets what arrived before a failure. Each of its reads pulls, and so comes back here.
    if (signal?.aborted || isDrained()) controller.error(cause);
  };
  const abort = () => fail(signal?.reason);

  try {
    // A byte stream only for a byte stream: it takes each chunk's buffer away from whoever made it.
    source.getReader({ mode: 'byob' }).releaseLock();
    type = 'bytes';
    // Such a body fails on an abort even after the network has ended. Any other, WebKit's included, decides for itself.
    signal?.addEventListener('abort', abort);
  } catch {}
  const reader = source.getReader();
  reader.closed.catch(fail);

  /** @param {ReadableStreamReadResult<any>} result */
  const forward = ({ done, value }) => {
    if (stopped) return;
    if (done) {
      // While data is unread, the signal is still listened to.
      (isDrained() ? stop : tap.report)(CLOSE);
      controller.close();
      controller.byobRequest?.respond(0);
    } else {
      tap.report(CHUNK, value);
      controller.enqueue(value);
      if (controller.desiredSize <= 0) tap.report(BACKPRESSURE);
    }
  };

  return new ReadableStream(
    /** @type {any} */ ({
      type,
      start: (/** @type {unknown} */ given) => (controller = given),
      pull: () => outsideApp(() => reader.read().then(forward, fail)),
      cancel: (/** @type {unknown} */ reason) => (stop(ABORT), reader.cancel(reason)),
    }),
    { highWaterMark: READ_AHEAD_BYTES, size: type ? undefined : (/** @type {any} */ chunk) => chunk?.length || 1 },
  );
}
