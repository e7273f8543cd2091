import { hookEventSource } from './event-source.js';
import { hookFetch } from './fetch.js';
import { link } from './link.js';
import { CLEAR, DELTA, END, STOP, TASK_END, TASK_START, TASK_USEFUL, WANT_PROGRESS } from './ops.js';
import { passThrough } from './pass-through.js';
import { taps } from './tap.js';
import { hookXhr } from './xhr.js';

/**
 * @typedef {import('streamgauge').Gauge} Gauge
 * @typedef {import('streamgauge').Options} Options
 * @typedef {(call: () => any, args: any[], receiver?: any) => any} Trap `call` runs the original, unchanged.
 * @typedef {(owner: any, name: string, trap: Trap, prototype?: object) => void} Patch
 * @typedef {(options: Options, host: object) => import('./link.js').Engine} StartEngine
 */

/** Shared by every copy of the kit in a page. */
const RUNNING = Symbol.for('streamgauge');

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * Hooks the page at once, and measures from the moment that the engine has loaded.
 * The log is kept here as JSON lines, so that it outlives a fault in the engine.
 * @param {() => StartEngine | Promise<StartEngine>} loadEngine
 * @param {Options} [options]
 * @returns {Gauge}
 */
export function installGauge(loadEngine, options = {}) {
  const page = /** @type {any} */ (globalThis);
  if (page[RUNNING]) return page[RUNNING];

  const { maxRecords = 1000 } = options;
  let active = !!page.document;
  /** @type {string[]} */
  let log = [];
  /** @type {Set<(record: any) => void>[]} */
  const [recordListeners, progressListeners] = [new Set(), new Set()];
  /** @type {(() => void)[]} */
  const undo = [];
  const warned = new Set();
  /** @type {number | undefined} */
  let lastInput;
  let lastTask = 0;
  /** @type {(measuring: boolean) => void} */
  let settle;
  /** @type {Promise<boolean>} */
  const ready = new Promise((resolve) => (settle = resolve));

  /** @type {(message: string, cause?: unknown) => void} */
  const warn = (message, cause = '') => {
    if (!warned.has(message)) console.warn(`streamgauge: ${message}`, cause);
    warned.add(message);
  };
  /** @type {<T>(what: string, run: () => T) => T | undefined} */
  const attempt = (what, run) => {
    try {
      return run();
    } catch (cause) {
      warn(`your ${what} threw:`, cause);
    }
  };
  const unhook = () => {
    active = false;
    while (undo.length) undo.pop()?.();
    settle(false);
  };
  const { emit, connect, fault, guard, csv } = link((cause) => {
    warn('the engine failed, so nothing more is measured:', cause);
    unhook();
  });

  // A Proxy keeps the name, length, statics and prototype of what it stands for.
  /** @type {(original: any, trap: Trap) => any} */
  const intercept = (original, trap) => {
    /** @type {(call: () => any, args: any[], receiver?: any) => any} */
    const run = (call, args, receiver) => (active ? trap(call, args, receiver) : call());
    return new Proxy(original, {
      apply: (_, receiver, args) => run(() => Reflect.apply(original, receiver, args), args, receiver),
      construct: (_, args, target) => run(() => Reflect.construct(original, args, target), args),
    });
  };
  /** @type {Patch} */
  const patch = (owner, name, trap, prototype) => {
    const original = owner[name];
    const hook = intercept(original, trap);
    /** @type {(value: unknown) => void} */
    const set = (value) => {
      Reflect.set(owner, name, value);
      if (prototype) Reflect.set(prototype, 'constructor', value);
    };
    set(hook);
    // Beneath someone else's wrapper the hook stays, and only passes calls on.
    undo.push(() => owner[name] === hook && set(original));
  };

  const startTap = taps(options, emit, attempt, () => lastInput);
  /** @type {(transport: string, about: unknown) => import('./tap.js').Tap | undefined} */
  const startOwn = (transport, about) => (active ? startTap(transport, '', '', null, { about }) : undefined);
  /** @type {Trap} */
  let fetchTrap;

  /** @type {(lines: string[]) => void} */
  const keep = (lines) => void (log = lines.slice(Math.max(0, lines.length - maxRecords)));
  /** @type {(listeners: Set<(record: any) => void>, record: unknown) => void} */
  const notify = (listeners, record) => listeners.forEach((listener) => attempt('listener', () => listener(record)));

  /** @type {Gauge} */
  const gauge = {
    ready,
    onRecord: (listener) => (recordListeners.add(listener), () => void recordListeners.delete(listener)),
    onProgress(listener) {
      emit(WANT_PROGRESS, progressListeners.add(listener).size);
      return () => (progressListeners.delete(listener), emit(WANT_PROGRESS, progressListeners.size));
    },
    records: () => log.map((line) => JSON.parse(line)),
    export(format) {
      const jsonl = log.map((line) => `${line}\n`).join('');
      if (format === 'jsonl') return jsonl;
      if (format === 'csv') return csv(jsonl);
      throw new TypeError(`streamgauge exports 'jsonl' or 'csv', not '${format}'`);
    },
    clear: () => (keep([]), emit(CLEAR)),
    wrap: (fetch) => intercept(fetch, fetchTrap),
    begin(about) {
      const tap = startOwn('manual', about);
      return { push: (delta) => tap?.report(DELTA, { ...delta }), end: (outcome) => tap?.report(END, outcome) };
    },
    track(stream, about) {
      const tap = !stream.locked && startOwn('stream', about);
      return tap ? passThrough(stream, tap.report) : stream;
    },
    task(labels) {
      const [number, id] = [++lastTask, newId()];
      emit(TASK_START, number, { id, labels });
      return { id, useful: () => emit(TASK_USEFUL, number), end: (result) => emit(TASK_END, number, result?.accepted) };
    },
    uninstall() {
      emit(STOP);
      unhook();
      if (page[RUNNING] === gauge) delete page[RUNNING];
    },
  };

  if (!active) {
    unhook();
    connect(() => {});
    return gauge;
  }

  page[RUNNING] = gauge;
  fetchTrap = hookFetch(startTap, patch);
  hookXhr(startTap, patch);
  if (page.EventSource) hookEventSource(startTap, patch);

  /** @param {any} event */
  const noteInput = ({ type, key, timeStamp }) => {
    if (type === 'click' || key === 'Enter') lastInput = timeStamp;
  };
  for (const type of ['click', 'keydown']) {
    addEventListener(type, noteInput, { capture: true, passive: true });
    undo.push(() => removeEventListener(type, noteInput, true));
  }

  const host = {
    guard,
    warn,
    newId,
    record: (/** @type {string} */ line) => (keep([...log, line]), notify(recordListeners, JSON.parse(line))),
    progress: (/** @type {unknown} */ soFar) => notify(progressListeners, soFar),
    ready: (/** @type {string[]} */ stored) => (keep([...stored, ...log]), settle(true)),
  };
  (async () => connect((await loadEngine())(options, host)))().catch(fault);
  return gauge;
}
