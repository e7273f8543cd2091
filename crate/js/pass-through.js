import { ABORT, BACKPRESSURE, CHUNK, CLOSE, FAIL } from './ops.js';

/** Without reading ahead, an app that reads slowly would look like a slow network. */
const READ_AHEAD_BYTES = 2 ** 20;

/**
 * A stream of the same chunks as `source`, each reported before the app gets it.
 * @param {ReadableStream} source
 * @param {import('./tap.js').Tap} tap
 * @param {AbortSignal | null} [signal]
 * @returns {ReadableStream}
 */
export function passThrough(source, { report }, signal) {
  /** @type {'bytes' | undefined} */
  let type;
  try {
    // A byte stream only for a byte stream: it takes each chunk's buffer away from whoever made it.
    source.getReader({ mode: 'byob' }).releaseLock();
    type = 'bytes';
  } catch {}
  const reader = source.getReader();
  /** @type {any} */
  let controller;
  let stopped = false;

  /** @type {(op: number, cause: unknown) => void} */
  const stop = (op, cause) => {
    stopped = true;
    signal?.removeEventListener('abort', abort);
    report(op, cause);
  };
  /** @param {unknown} cause */
  const fail = (cause) => {
    stop(signal?.aborted ? ABORT : FAIL, cause);
    controller.error(cause);
  };
  const abort = () => fail(signal?.reason);
  signal?.addEventListener('abort', abort);
  reader.closed.catch(fail);

  /** @param {ReadableStreamReadResult<any>} result */
  const forward = ({ done, value }) => {
    if (stopped) return;
    if (done) {
      // While data is unread, an abort still has to fail the app's next read.
      (controller.desiredSize < READ_AHEAD_BYTES ? report : stop)(CLOSE, 0);
      controller.close();
      controller.byobRequest?.respond(0);
    } else {
      report(CHUNK, value);
      controller.enqueue(value);
      if (controller.desiredSize <= 0) report(BACKPRESSURE);
    }
  };

  return new ReadableStream(
    /** @type {any} */ ({
      type,
      start: (/** @type {unknown} */ given) => void (controller = given),
      pull: () => reader.read().then(forward),
      cancel: (/** @type {unknown} */ reason) => (stop(ABORT, reason), reader.cancel(reason)),
    }),
    { highWaterMark: READ_AHEAD_BYTES, size: type ? undefined : (/** @type {any} */ chunk) => chunk?.length || 1 },
  );
}
