import { CAN_WAIT, CHUNK } from './ops.js';

/** Far more than a frame's worth of any model's stream. */
const HELD_BYTES = 2 ** 16;

/**
 * Passes messages to the engine in order. Waking it costs more than decoding a chunk does, so while it says that a
 * request's chunks can wait for the frame that it has asked for, they are held until it next runs.
 * @param {import('./connect.js').Engine} engine
 * @param {Parameters<import('./connect.js').Engine>[]} queue
 */
export function inbox(engine, queue) {
  const held = new Uint8Array(HELD_BYTES);
  let heldBytes = 0;
  /** @type {Set<number>} */
  const canWait = new Set();
  let running = false;

  /** @param {number} id */
  const ask = (id) => (engine(CAN_WAIT, id, 0) ? canWait.add(id) : canWait.delete(id));

  const drain = () => {
    // The engine is not re-entered: what the app's callbacks send meanwhile is taken by the loop below.
    if (running) return;
    running = true;
    for (const message of queue) engine(...message);
    queue.length = heldBytes = 0;
    running = false;
  };

  /** @type {import('./connect.js').Engine} */
  const take = (op, id, time, value) => {
    // A chunk that stays in the queue is copied, because handing it to the app detaches its buffer.
    const isBytes = op === CHUNK && value instanceof Uint8Array;
    if (isBytes && canWait.has(id) && heldBytes + value.length <= HELD_BYTES) {
      held.set(value, heldBytes);
      queue.push([op, id, time, held.subarray(heldBytes, (heldBytes += value.length))]);
    } else {
      queue.push([op, id, time, isBytes && running ? value.slice() : value]);
      drain();
      if (isBytes && !running) ask(id);
    }
  };

  /** @param {() => void} callback One of the engine's own, which finds it up to date. */
  const wake = (callback) => {
    drain();
    callback();
    canWait.forEach(ask);
  };

  return { take, drain, wake };
}
