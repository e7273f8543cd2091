import { CHUNK, CSV } from './ops.js';

/** What may wait for an engine that is still loading, in bytes. */
const BACKLOG_LIMIT = 8e6;

/**
 * @typedef {(op: number, id: number, time: number, value?: any) => any} Engine
 * @typedef {(op: number, id?: number, value?: any, time?: number) => void} Emit
 */

/**
 * The line to the engine. Messages wait while it loads or is already running, and no fault
 * of its own gets past here.
 * @param {(cause: unknown) => void} onFault
 */
export function link(onFault) {
  /** @type {Parameters<Engine>[] | null} */
  let backlog = [];
  let backlogBytes = 0;
  /** @type {Engine | undefined} */
  let engine;
  let running = false;

  /** @param {unknown} cause */
  const fault = (cause) => {
    if (backlog) onFault(cause);
    backlog = null;
  };

  const drain = () => {
    running = true;
    try {
      // The loop also takes what the app's callbacks add meanwhile.
      for (const message of backlog ?? []) engine?.(...message);
      backlog &&= [];
    } catch (cause) {
      fault(cause);
    }
    running = false;
  };

  return {
    fault,

    /** @type {Emit} */
    emit(op, id = 0, value, time = performance.now()) {
      const waits = running || !engine;
      // A chunk that waits is copied, because handing it to the app detaches its buffer.
      backlog?.push([op, id, time, waits && op === CHUNK ? value?.slice?.() : value]);
      if (!waits) drain();
      else if (!engine && (backlogBytes += value?.length || 500) > BACKLOG_LIMIT) fault('it is still loading');
    },

    /** @param {Engine} loaded */
    connect(loaded) {
      engine = loaded;
      drain();
    },

    /** @type {(jsonl: string) => string} */
    csv: (jsonl) => engine?.(CSV, 0, 0, jsonl) ?? '',

    /** @type {(callback: (value: unknown) => void) => (this: any, value: unknown) => void} */
    guard: (callback) =>
      function (value) {
        try {
          if (backlog) callback(value);
          // A trapped engine cannot release its observers, and an observer calls with itself as `this`.
          else this?.disconnect?.();
        } catch (cause) {
          fault(cause);
        }
      },
  };
}
