import { outsideApp } from '../host/zone.js';

/**
 * @typedef {import('streamgauge-capture').Input} Input
 * @typedef {ReturnType<typeof createOutbox>} Outbox
 *
 * @typedef {object} Batch
 * @property {string} events A JSON array of `[time, input]`.
 * @property {Uint8Array} bytes The chunks that those events name, end to end.
 * @property {number} position How many events the page has had, these included.
 */

/** How long an event may wait for others to join it. An urgent one still waits for the frame that shows its text. */
export const [USUAL_WAIT_MS, URGENT_WAIT_MS] = [250, 25];
/** WebKit can hand over tens of MB in one chunk, and Wasm memory never shrinks. */
const LARGEST_BATCH_BYTES = 2 ** 20;
const NO_BYTES = new Uint8Array();

/**
 * The one way from the page to the engine. It gathers events with their times, and hands them on in batches.
 * @param {(batch: Batch) => void} deliver
 */
export function createOutbox(deliver) {
  /** @type {[number, Input][]} */
  let events = [];
  let [bytes, byteCount, position] = [NO_BYTES, 0, 0];
  let [isOpen, isUrgent, dueAt] = [true, false, Infinity];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @type {{ beforeEvent?: (at: number) => void, collectEntries?: () => void }} */
  const hooks = {};

  function flush() {
    if (!isOpen) return;
    isUrgent = true;
    post('tick');
    isUrgent = false;
    clearTimeout(timer);
    dueAt = Infinity;
    const batch = { events: JSON.stringify(events), bytes: bytes.slice(0, byteCount), position };
    [events, byteCount] = [[], 0];
    if (batch.bytes.length === 0) bytes = NO_BYTES;
    deliver(batch);
  }

  /** @type {(ms: number, now?: number) => void} */
  function flushWithin(ms, now = performance.now()) {
    if (!isOpen || now + ms >= dueAt) return;
    dueAt = now + ms;
    outsideApp(() => {
      clearTimeout(timer);
      timer = setTimeout(flush, ms);
    });
  }

  /** @type {(input: Input, at?: number) => void} */
  function post(input, at = performance.now()) {
    if (!isOpen) return;
    hooks.beforeEvent?.(at);
    // A record may be made at any event now, and needs the timing entries that the browser has not yet delivered.
    if (isUrgent) hooks.collectEntries?.();
    events.push([at, input]);
    position++;
    flushWithin(outbox.waitMs, at);
  }

  /** @type {(connection: number, chunk: Uint8Array, at?: number) => void} The chunk is copied, since the app may detach its buffer. */
  function postChunk(connection, chunk, at = performance.now()) {
    if (!isOpen) return;
    const part = chunk.length > LARGEST_BATCH_BYTES ? chunk.subarray(0, LARGEST_BATCH_BYTES) : chunk;
    if (byteCount + part.length > LARGEST_BATCH_BYTES) outsideApp(flush);
    if (byteCount + part.length > bytes.length) {
      const larger = new Uint8Array(Math.min(LARGEST_BATCH_BYTES, 2 * (byteCount + part.length) + 2 ** 14));
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(part, byteCount);
    byteCount += part.length;
    post({ on: [connection, { chunk: part.length }] }, at);
    if (part !== chunk) postChunk(connection, chunk.subarray(part.length), at);
  }

  const outbox = {
    post,
    postChunk,
    flush,
    hooks,
    waitMs: USUAL_WAIT_MS,
    /** @type {(input: Input, at?: number) => void} For an event that may complete a record. */
    postUrgent(input, at) {
      isUrgent = true;
      post(input, at);
      flushWithin(URGENT_WAIT_MS);
    },
    position: () => position,
    isOpen: () => isOpen,
    close() {
      clearTimeout(timer);
      [isOpen, events, bytes] = [false, [], NO_BYTES];
    },
  };
  return outbox;
}
