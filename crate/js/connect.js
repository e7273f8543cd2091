// Loads with the engine. It carries out what the recorder asks for, and lets no fault of the engine's reach the app.
import { counter, readerMaker } from './app-code.js';
import { randomId } from './handed-over.js';
import { createInbox } from './inbox.js';
import { createLog } from './log.js';
import { dropBadOptions } from './options.js';
import { payloads } from './payloads.js';
import { saltOf } from './privacy.js';
import { createProgress } from './progress.js';
import { listenForSubmits } from './submits.js';
import { hookWebSocket } from './websocket.js';
import { outsideApp } from './zone.js';

/**
 * What `browser/engine.rs` gives for a host.
 * @typedef {object} Engine
 * @property {(input: import('./outbox.js').Input, at: number) => void} handle
 * @property {(bytes: Uint8Array, chunks: Float64Array) => void} read Takes chunks end to end, with the connection, length and time of each.
 * @property {(connection: number) => boolean} canWait
 * @property {() => boolean} mutationsCanWait
 * @property {(jsonl: string) => string} toCsv
 */

/**
 * @param {(settings: object, host: object) => Engine} startEngine
 * @param {import('./gauge.js').Loader} loader
 * @returns {import('./gauge.js').Log}
 */
export function connect(startEngine, loader) {
  const { options, outbox, patcher, taps, warnings } = loader;
  dropBadOptions(options, warnings);
  let isBroken = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @type {<T>(run: () => T) => T | undefined} */
  function fenced(run) {
    try {
      return isBroken ? undefined : run();
    } catch (cause) {
      isBroken = true;
      loader.fail(cause);
    }
  }

  const log = createLog(loader, (jsonl) => engine.toCsv(jsonl));
  const progress = createProgress(loader);
  const settings = {
    labels: warnings.asJson('labels', options.labels),
    keepText: options.keepText ?? false,
    salt: saltOf(options),
    sampleRate: options.sampleRate ?? 1,
    timeline: options.timeline ?? true,
    fromScreen: options.fromScreen ?? true,
    debug: options.debug ?? false,
    tokenizer: options.tokenizer ? String(options.tokenizer.name ?? 'tokenizer') : undefined,
    seed: randomId(),
    screenSince: performance.now(),
  };
  const engine = startEngine(settings, {
    answerRoot: options.answerRoot,
    makeReader: readerMaker(loader),
    count: counter(loader),
    record: log.add,
    progress: progress.tell,
    attend: (/** @type {ReturnType<typeof taps.attention>} */ level) =>
      taps.attend(level, level === 'everything' ? payloads : undefined),
    scanning: listenForSubmits(loader),
    mute: taps.mute,
    forget: taps.forget,
    warn: warnings.warn,
    explain: (/** @type {string} */ line) => console.info('%s', `streamgauge: ${line}`),
    trace: (/** @type {string} */ json) => console.debug('streamgauge: trace', json),
    /** @param {number} [at] */
    wake(at) {
      clearTimeout(timer);
      if (at !== undefined) timer = setTimeout(() => outbox.post('tick'), Math.ceil(at - performance.now()));
    },
    /** @type {(callback: (value: unknown) => void) => (value: any, observer?: unknown) => void} */
    guard: (callback) => (value, observer) =>
      outsideApp(() => {
        // A trapped engine cannot release its observers. Only an observer passes a second argument: itself.
        if (isBroken) return /** @type {MutationObserver | undefined} */ (observer)?.disconnect();
        const deliver = (/** @type {unknown} */ given) => fenced(() => callback(given));
        if (observer && Array.isArray(value)) inbox.takeMutations(value, deliver);
        else inbox.wake(() => deliver(value));
        progress.request();
      }),
  });
  const inbox = createInbox({
    handle: (input, at) => fenced(() => engine.handle(input, at)),
    read: (bytes, chunks) => fenced(() => engine.read(bytes, chunks)),
    canWait: (id) => fenced(() => engine.canWait(id)) ?? false,
    mutationsCanWait: () => fenced(engine.mutationsCanWait) ?? false,
  });

  outbox.connect((input, at) => {
    inbox.take(input, at);
    if (input !== 'frame') progress.request();
  });
  hookWebSocket(taps, patcher);
  patcher.listen(globalThis, 'pagehide', () => outbox.post('pageHide'));
  patcher.onUndo(() => clearTimeout(timer));
  return log;
}
