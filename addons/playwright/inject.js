// Puts streamgauge in every frame, and gathers the records outside the browser, where no navigation loses them.
import { readFileSync } from 'node:fs';
import { withoutText } from './messages.js';

/**
 * @typedef {import('streamgauge').GaugeRecord} GaugeRecord
 * @typedef {{ records: GaugeRecord[], onRecord?: (record: GaugeRecord) => void }} Log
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
  gauge.onRecord((/** @type {object} */ record) => frame[binding](JSON.stringify(record)));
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
  /** @type {Log} */
  const log = { records: [] };
  await target.exposeFunction(BINDING, (/** @type {string} */ json) => {
    const record = showsErrors ? withoutText(JSON.parse(json)) : JSON.parse(json);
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
