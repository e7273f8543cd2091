// Puts streamgauge in every frame, and gathers the records outside the browser, where no navigation loses them.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { withoutText } from './messages.js';

/**
 * @typedef {import('streamgauge').GaugeRecord} GaugeRecord
 * @typedef {{ frame: import('playwright-core').Frame, loadedAt: number }} Source `loadedAt` is when its load began.
 *
 * @typedef {object} Log Times are milliseconds since 1970.
 * @property {GaugeRecord[]} records
 * @property {number[]} actions When Enter was pressed, or something was clicked.
 * @property {(record: GaugeRecord) => Source} sourceOf
 * @property {(record: GaugeRecord) => void} [onRecord]
 */

const BINDING = '__streamgaugeRecord';

/** @type {(name: string) => string} This file is bundled into dist/npm, and the scripts are in dist. */
const script = (name) => readFileSync(new URL(`../${name}`, import.meta.url), 'utf8');

/** @type {(value: unknown, name: string) => string} As JSON, but a RegExp stays one. */
function literal(value, name) {
  if (value instanceof RegExp) return String(value);
  if (typeof value === 'function') {
    throw new TypeError(`The option \`${name}\` holds a function, which cannot be handed to the page.`);
  }
  if (Array.isArray(value)) return `[${value.map((item) => literal(item, name))}]`;
  if (!value || typeof value !== 'object') return JSON.stringify(value) ?? 'undefined';
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${literal(item, name || key)}`)}}`;
}

/**
 * Runs in each frame.
 * @type {(binding: string, options: object) => void}
 */
function start(binding, options) {
  const frame = /** @type {any} */ (window);
  const { install, showOverlay } = frame.streamgauge;
  const gauge = install(options);
  const loadedAt = () => Date.now() - performance.now();
  /** @type {Promise<void> | undefined} */
  let delivery;
  gauge.onRecord(
    (/** @type {object} */ record) => (delivery = frame[binding](JSON.stringify({ record, loadedAt: loadedAt() }))),
  );
  frame[Symbol.for('streamgauge.delivered')] = () => gauge.idle().then(() => delivery);
  /** @param {KeyboardEvent | MouseEvent} event */
  function noteAction(event) {
    // A click with no pointer is the browser's own, after an Enter that has been noted.
    const isAction = 'key' in event ? event.key === 'Enter' : event.detail > 0;
    if (isAction && event.isTrusted) frame[binding](JSON.stringify({ action: loadedAt() + event.timeStamp }));
  }
  addEventListener('keydown', noteAction, true);
  addEventListener('click', noteAction, true);
  if (!showOverlay) return;
  // A frame inside the page gets a panel once it proves to be the chat.
  if (window === top) addEventListener('DOMContentLoaded', () => showOverlay(gauge));
  else {
    const stop = gauge.onRecord(() => (stop(), showOverlay(gauge)));
  }
}

/**
 * @param {import('playwright-core').Page | import('playwright-core').BrowserContext} target
 * @param {object} options Those of `install`.
 * @param {{ overlay?: boolean, showsErrors?: boolean }} [extras] `showsErrors` makes `withMessage` work.
 * @returns {Promise<Log>}
 */
export async function inject(target, options, { overlay = false, showsErrors = false } = {}) {
  // One script, because Playwright does not order several.
  const source = [
    script('streamgauge.js'),
    overlay ? script('streamgauge-overlay.js') : '',
    `(${start})("${BINDING}", ${literal(showsErrors ? { ...options, keepText: true } : options, '')})`,
  ].join('\n;');
  const sources = new WeakMap();
  /** @type {Log} */
  const log = { records: [], actions: [], sourceOf: (record) => sources.get(record) };
  await target.exposeBinding(BINDING, ({ frame }, /** @type {string} */ json) => {
    const { action, loadedAt, record: given } = JSON.parse(json);
    if (action) return void log.actions.push(action);
    const record = showsErrors ? withoutText(given) : given;
    sources.set(record, { frame, loadedAt });
    log.records.push(record);
    log.onRecord?.(record);
  });
  await target.addInitScript(source);
  return log;
}

/**
 * Waits for the engine, which must run before the first text comes.
 * @param {import('playwright-core').Frame} frame
 */
export async function untilMeasuring(frame) {
  const ready = await frame.evaluate(() => /** @type {any} */ (window)[Symbol.for('streamgauge')]?.ready);
  if (ready === undefined) throw new Error('The page is not measured. Call measure(page) before page.goto().');
  if (!ready) {
    throw new Error('The page forbids WebAssembly. Create its browser context with { bypassCSP: true }.');
  }
}

/**
 * Whether, within this time, no turn is open in the frame and all its records have reached the log.
 * @type {(frame: import('playwright-core').Frame, ms: number) => Promise<boolean>}
 */
export function untilIdle(frame, ms) {
  const idle = frame.evaluate(() => Reflect.get(window, Symbol.for('streamgauge.delivered'))());
  // A frame that was removed has no more to say, but one that loads a new page may.
  const settled = idle.then(
    () => true,
    () => frame.isDetached(),
  );
  return Promise.race([settled, sleep(Math.max(ms, 0), false, { ref: false })]);
}
