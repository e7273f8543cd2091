// This file and all that it imports must load before `install` returns, within 5 kB of gzip.
import { hookEventSource } from './event-source.js';
import { hookFetch } from './fetch.js';
import { CHUNK, CLEAR, DELTA, END, STOP, TASK_END, TASK_START, TASK_USEFUL } from './ops.js';
import { passThrough } from './pass-through.js';
import { taps } from './tap.js';
import { hookXhr } from './xhr.js';
import { inAppZone, outsideApp } from './zone.js';

/**
 * @typedef {import('streamgauge').Gauge} Gauge
 * @typedef {(op: number, id?: number, value?: any, time?: number) => void} Emit
 * @typedef {(call: () => any, args: any[], receiver?: any) => any} Trap `call` runs the original, unchanged.
 * @typedef {(owner: any, name: string, trap: Trap) => void} Patch
 *
 * @typedef {object} Line What the gauge shares with connect.js.
 * @property {import('streamgauge').Options} options
 * @property {Parameters<import('./connect.js').Engine>[]} backlog
 * @property {string[]} log Records as JSON, kept outside the engine so that they outlive a trap.
 * @property {Set<(record: any) => void>} listeners
 * @property {Set<(soFar: any) => void>} progressListeners
 * @property {(message: string, cause: unknown) => void} warn Shows each message once.
 * @property {<T>(what: string, run: () => T) => T | undefined} attempt Runs the app's own code.
 * @property {(cause: unknown) => void} fault Stops measuring.
 * @property {(measuring: boolean) => void} settle Resolves `ready`.
 * @property {() => string} newId
 * @property {import('./connect.js').Engine} take Fills the backlog, until connect.js replaces it.
 * @property {Gauge['export']} [export]
 */

/** Shared by every copy of the kit in a page. */
const RUNNING = Symbol.for('streamgauge');
/** What may wait for an engine that is still loading. */
const BACKLOG_BYTES = 8e6;
const MESSAGE_BYTES = 500;

/**
 * Hooks the page at once. What happens before the engine has loaded waits for it, with its true times.
 * @param {(line: Line) => unknown} load Loads the engine and calls `connect`.
 * @param {import('streamgauge').Options} [options]
 * @returns {Gauge}
 */
export function installGauge(load, options) {
  const page = /** @type {any} */ (globalThis);
  if (page[RUNNING]) return page[RUNNING];

  let active = page.document;
  let backlogBytes = 0;
  let lastTask = 0;
  /** @type {number | undefined} */
  let lastInput;
  /** @type {Trap} */
  let fetchTrap;
  /** @type {any} */
  let settle;
  const ready = new Promise((resolve) => (settle = resolve));
  /** @type {(() => void)[]} */
  const undo = [];
  const warned = new Set();

  const unhook = () => {
    active = false;
    while (undo.length) undo.pop()?.();
    settle(false);
  };
  /** @type {Line} */
  const line = {
    options: { ...options },
    settle,
    backlog: [],
    log: [],
    listeners: new Set(),
    progressListeners: new Set(),
    newId: () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36),
    warn(message, cause) {
      if (!warned.has(message)) console.warn(`streamgauge: ${message}`, cause);
      warned.add(message);
    },
    attempt(what, run) {
      try {
        return run();
      } catch (cause) {
        line.warn(`your ${what} threw:`, cause);
      }
    },
    fault(cause) {
      line.warn('the engine failed, so measuring stopped:', cause);
      unhook();
    },
    take(op, id, time, value) {
      // A chunk is copied, because handing it to the app detaches its buffer.
      line.backlog.push([op, id, time, op === CHUNK ? value?.slice?.() : value]);
      if ((backlogBytes += value?.length || MESSAGE_BYTES) > BACKLOG_BYTES) line.fault('not loaded');
    },
  };

  /** @type {Emit} */
  const emit = (op, id = 0, value, time = performance.now()) => active && outsideApp(() => line.take(op, id, time, value));

  // A Proxy keeps the name, length, statics and prototype of what it stands for.
  /** @type {(original: any, trap: Trap) => any} */
  const intercept = (original, trap) => {
    /** @type {Trap} */
    const run = (call, args, receiver) => (active ? trap(call, args, receiver) : call());
    return new Proxy(original, {
      apply: (original, receiver, args) => run(() => Reflect.apply(original, receiver, args), args, receiver),
      construct: (original, args, target) => run(() => Reflect.construct(original, args, target), args),
    });
  };
  /** @type {Patch} */
  const patch = (owner, name, trap) => {
    const original = owner[name];
    const isOwn = Object.hasOwn(owner, name);
    // An inherited method is looked up on each call, so that a later patch further up is not hidden.
    const inherited = () => new Proxy(original, { apply: (_, ...call) => Reflect.apply(Object.getPrototypeOf(owner)[name], ...call) });
    const hook = intercept(isOwn ? original : inherited(), trap);
    /** @param {any} value */
    const set = (value) => {
      // Unlike an assignment, this does not throw on a page that has frozen its globals.
      Reflect.set(owner, name, value);
      if (original.prototype) Reflect.set(original.prototype, 'constructor', value);
    };
    set(hook);
    // Beneath someone else's wrapper the hook stays, and only passes calls on.
    undo.push(() => owner[name] === hook && (isOwn ? set(original) : delete owner[name]));
  };

  const start = taps(line, emit, () => lastInput);
  /** @type {(listeners: Set<any>) => (listener: any) => () => void} */
  const subscriber = (listeners) => (given) => {
    const listener = inAppZone(given);
    listeners.add(listener);
    return () => listeners.delete(listener);
  };

  /** @type {Gauge} */
  const gauge = {
    ready,
    onRecord: subscriber(line.listeners),
    onProgress: subscriber(line.progressListeners),
    records: () => line.log.map((json) => JSON.parse(json)),
    export: (format) => line.export?.(format) ?? '',
    clear: () => ((line.log = []), emit(CLEAR)),
    wrap: (fetch) => intercept(fetch, fetchTrap),
    begin(about) {
      const tap = start('manual', { about });
      return { push: (delta) => tap?.report(DELTA, { ...delta }), end: (outcome) => tap?.report(END, outcome) };
    },
    track(stream, about) {
      const tap = active && start('stream', { about });
      return tap ? outsideApp(() => passThrough(stream, tap)) : stream;
    },
    task(labels) {
      const number = ++lastTask;
      const id = line.newId();
      emit(TASK_START, number, { id, labels });
      return { id, useful: () => emit(TASK_USEFUL, number), end: (result) => emit(TASK_END, number, result) };
    },
    uninstall() {
      emit(STOP);
      unhook();
      if (page[RUNNING] === gauge) delete page[RUNNING];
    },
  };

  if (active) {
    page[RUNNING] = gauge;
    fetchTrap = hookFetch(start, patch);
    hookXhr(start, patch);
    if (page.EventSource) hookEventSource(start, patch);
    for (const type of ['click', 'keydown']) {
      /** @param {any} event */
      const note = (event) => (type === 'click' || event.key === 'Enter') && (lastInput = event.timeStamp);
      outsideApp(() => addEventListener(type, note, { capture: true, passive: true }));
      undo.push(() => removeEventListener(type, note, true));
    }
    outsideApp(() => (async () => load(line))().catch(line.fault));
  } else {
    unhook();
  }
  return gauge;
}
