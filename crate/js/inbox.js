import { bytesOf, withBytes } from './outbox.js';

/** @typedef {import('./outbox.js').Input} Input */

/** Far more than a frame's worth of any model's stream. */
const HELD_BYTES = 2 ** 16;
/** WebKit can hand over tens of MB in one chunk, and Wasm memory never shrinks. */
const LARGEST_COPY_BYTES = 2 ** 20;

/**
 * Passes inputs to the engine in order. Waking it costs more than decoding a chunk does, so while it says that a
 * connection's chunks can wait for the frame that it has asked for, they are held until it next runs.
 * @param {Pick<import('./connect.js').Engine, 'handle' | 'canWait'>} engine
 */
export function createInbox(engine) {
  /** @type {[Input, number][]} */
  const queue = [];
  const held = new Uint8Array(HELD_BYTES);
  let heldBytes = 0;
  /** @type {Set<number>} */
  const canWait = new Set();
  let isRunning = false;

  /** @param {number} id */
  const ask = (id) => (engine.canWait(id) ? canWait.add(id) : canWait.delete(id));

  /** @param {() => void} [callback] One of the engine's own, which finds it up to date. */
  function run(callback) {
    // The engine is not re-entered: what the app's listeners post meanwhile is taken by the loops below.
    if (isRunning) return callback?.();
    isRunning = true;
    for (const [input, at] of queue) engine.handle(input, at);
    queue.length = heldBytes = 0;
    callback?.();
    isRunning = false;
    if (queue.length) run();
  }

  /** @type {(input: any, at: number) => void} */
  function take(input, at) {
    const bytes = bytesOf(input);
    if (!bytes) {
      queue.push([input, at]);
      return run();
    }
    // A chunk that stays in the queue is copied, because handing it to the app detaches its buffer.
    const [id] = input.on;
    if (canWait.has(id) && heldBytes + bytes.length <= HELD_BYTES) {
      held.set(bytes, heldBytes);
      queue.push([withBytes(input, held.subarray(heldBytes, (heldBytes += bytes.length))), at]);
      return;
    }
    for (let from = 0; from < bytes.length; from += LARGEST_COPY_BYTES) {
      queue.push([withBytes(input, bytes[isRunning ? 'slice' : 'subarray'](from, from + LARGEST_COPY_BYTES)), at]);
    }
    run();
    if (!isRunning) ask(id);
  }

  /** @param {() => void} callback */
  function wake(callback) {
    run(callback);
    canWait.forEach(ask);
  }

  return { take, wake };
}
