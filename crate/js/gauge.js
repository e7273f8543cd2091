// The loader: this file and all that it imports run before `install` returns, and may take 5 kB of gzip.
import { hookEventSource } from './event-source.js';
import { hookFetch } from './fetch.js';
import { beginAnswer, startTask, trackStream } from './handed-over.js';
import { createOutbox } from './outbox.js';
import { createPatcher } from './patcher.js';
import { createTaps } from './taps.js';
import { createWarnings } from './warnings.js';
import { hookXhr } from './xhr.js';
import { inAppZone, outsideApp } from './zone.js';

/**
 * What the loader hands to `connect` once the engine has loaded.
 * @typedef {object} Loader
 * @property {import('streamgauge').Options} options
 * @property {import('./outbox.js').Outbox} outbox
 * @property {import('./patcher.js').Patcher} patcher
 * @property {import('./taps.js').Taps} taps
 * @property {import('./warnings.js').Warnings} warnings
 * @property {{ record: Set<Function>, progress: Set<Function> }} listeners
 * @property {(measuring: boolean) => void} settle Resolves `ready`.
 * @property {(cause: unknown) => void} fail Stops measuring, with a warning.
 *
 * @typedef {Pick<import('streamgauge').Gauge, 'records' | 'export' | 'clear'>} Log
 */

/** Shared by every copy of streamgauge in a page. */
export const RUNNING = Symbol.for('streamgauge');

/**
 * Hooks the page at once. What happens before the engine has loaded waits for it, with its true times.
 * @param {(loader: Loader) => Promise<Log> | Log} load Loads the engine and calls `connect`.
 * @param {import('streamgauge').Options} [given]
 * @returns {import('streamgauge').Gauge}
 */
export function installGauge(load, given) {
  const page = /** @type {any} */ (globalThis);
  if (page[RUNNING]) return page[RUNNING];

  /** @type {(measuring: boolean) => void} */
  let settle = () => {};
  const ready = new Promise((resolve) => (settle = resolve));
  const options = { ...given };
  const listeners = { record: new Set(), progress: new Set() };
  const warnings = createWarnings();
  const patcher = createPatcher();
  const outbox = createOutbox(() => fail('8 MB arrived before it had loaded'));
  const taps = createTaps(options, outbox, warnings);
  /** @type {Log | undefined} */
  let log;
  let isCleared = false;

  function stop() {
    patcher.undo();
    outbox.close();
    settle(false);
  }

  /** @param {unknown} cause */
  function fail(cause) {
    warnings.warn('the engine failed, so measuring stopped:', cause);
    stop();
  }

  async function startEngine() {
    try {
      log = await load({ options, outbox, patcher, taps, warnings, listeners, settle, fail });
      if (isCleared) log.clear();
    } catch (cause) {
      fail(cause);
    }
  }

  /** @type {(audience: Set<Function>) => (listener: Function) => () => void} */
  const subscriber = (audience) => (listener) => {
    const inItsZone = inAppZone(listener);
    audience.add(inItsZone);
    return () => void audience.delete(inItsZone);
  };

  if (!page.document) stop();
  const wrap = hookFetch(taps, patcher);
  /** @type {import('streamgauge').Gauge} */
  const gauge = {
    ready,
    onRecord: subscriber(listeners.record),
    onProgress: subscriber(listeners.progress),
    records: () => log?.records() ?? [],
    export: (format) => log?.export(format) ?? '',
    clear: () => (log ? log.clear() : void (isCleared = true)),
    wrap,
    begin: (about) => beginAnswer(taps, warnings, about),
    track: (stream, about) => trackStream(taps, stream, about),
    task: (labels) => startTask(outbox, warnings, labels),
    uninstall() {
      outbox.post('uninstall');
      stop();
      if (page[RUNNING] === gauge) delete page[RUNNING];
    },
  };

  if (page.document) {
    page[RUNNING] = gauge;
    hookXhr(taps, patcher);
    if (page.EventSource) hookEventSource(taps, patcher);
    for (const type of ['click', 'keydown']) {
      patcher.listen(page, type, (event) => {
        if (type === 'click' || event.key === 'Enter')
          outbox.post({ action: { draw: Math.random() } }, event.timeStamp);
      });
    }
    outsideApp(startEngine);
  }
  return gauge;
}
