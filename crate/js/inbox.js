import { addMutation } from './mutations.js';
import { bytesOf, withBytes } from './outbox.js';

/** @typedef {import('./outbox.js').Input} Input */

/** Far more than a frame's worth of any model's stream. */
const HELD_BYTES = 2 ** 16;
/** WebKit can hand over tens of MB in one chunk, and Wasm memory never shrinks. */
const LARGEST_COPY_BYTES = 2 ** 20;

/**
 * Passes inputs to the engine in order. Waking it costs more than decoding a chunk does, so chunks and mutations that it
 * has no use for before the frame that it has asked for are held until it next runs.
 * @param {Omit<import('./connect.js').Engine, 'toCsv'>} engine
 */
export function createInbox(engine) {
  /** @type {[Input, number][]} */
  const queue = [];
  const held = new Uint8Array(HELD_BYTES);
  let heldBytes = 0;
  /** @type {number[]} For each held chunk: its connection, its length and its time. */
  const heldChunks = [];
  /** @type {{ list: import('./mutations.js').Mutation[], deliver: (list: unknown) => void } | undefined} */
  let heldMutations;
  /** @type {Set<number>} */
  const canWait = new Set();
  let mutationsCanWait = false;
  let isRunning = false;

  /** @param {number} id */
  const ask = (id) => (engine.canWait(id) ? canWait.add(id) : canWait.delete(id));

  function release() {
    // First, since an input may end the observer that they are for.
    heldMutations?.deliver(heldMutations.list);
    heldMutations = undefined;
    if (heldBytes) engine.read(held.subarray(0, heldBytes), Float64Array.from(heldChunks));
    heldChunks.length = heldBytes = 0;
  }

  /** @param {() => void} [callback] One of the engine's own, which finds it up to date. */
  function run(callback) {
    // The engine is not re-entered: what the app's listeners post meanwhile is taken by the loops below.
    if (isRunning) return callback?.();
    isRunning = true;
    release();
    for (const [input, at] of queue) engine.handle(input, at);
    queue.length = 0;
    callback?.();
    isRunning = false;
    if (queue.length) return run();
    canWait.forEach(ask);
    mutationsCanWait = engine.mutationsCanWait();
  }

  /** @type {(input: any, at: number) => void} */
  function take(input, at) {
    const bytes = bytesOf(input);
    if (!bytes) {
      queue.push([input, at]);
      return run();
    }
    // A chunk that is not read at once is copied, because handing it to the app detaches its buffer.
    const id = input.on[0];
    if (!isRunning && heldBytes + bytes.length <= HELD_BYTES) {
      held.set(bytes, heldBytes);
      heldBytes += bytes.length;
      heldChunks.push(id, bytes.length, at);
      if (canWait.has(id)) return;
    } else {
      for (let from = 0; from < bytes.length; from += LARGEST_COPY_BYTES) {
        queue.push([withBytes(input, bytes[isRunning ? 'slice' : 'subarray'](from, from + LARGEST_COPY_BYTES)), at]);
      }
    }
    // The run asks whether the next one can wait.
    canWait.add(id);
    run();
  }

  /** @type {(records: MutationRecord[], deliver: (list: unknown) => void) => void} */
  function takeMutations(records, deliver) {
    if (!mutationsCanWait || isRunning) return run(() => deliver(records));
    heldMutations ??= { list: [], deliver };
    for (const record of records) addMutation(heldMutations.list, record);
  }

  return { take, takeMutations, wake: run };
}
