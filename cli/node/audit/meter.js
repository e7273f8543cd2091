// Reads the main thread's CPU time, and counts the frames that it went into, while an answer streams.
import { setTimeout as sleep } from 'node:timers/promises';
import { sessionOf } from '../driver/browser.js';

/**
 * @typedef {{ frames: number, updates: number, cpu_ms: number, script_ms: number, layout_ms: number }} Totals
 * @typedef {Awaited<ReturnType<typeof meterOf>>} Meter
 */

const SAMPLE_EVERY_MS = 250;

/** Runs in each frame, before the app. */
export function countFrames() {
  const counts = { frames: 0, updates: 0 };
  let isPending = false;
  const observer = new MutationObserver(() => {
    counts.updates++;
    if (isPending) return;
    isPending = true;
    requestAnimationFrame(() => {
      counts.frames++;
      isPending = false;
    });
  });
  /** @type {<T extends Node>(root: T) => T} */
  const observe = (root) => (observer.observe(root, { subtree: true, childList: true, characterData: true }), root);
  observe(document);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (attach, element, args) => observe(Reflect.apply(attach, element, args)),
  });
  Reflect.set(window, Symbol.for('streamgauge.frames'), counts);
}

/** @param {import('playwright-core').Frame} frame */
export async function meterOf(frame) {
  const devtools = await sessionOf(frame);
  // The thread's own clock stands still while another process has the core.
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });

  /** @returns {Promise<Totals>} */
  async function read() {
    const [{ metrics }, counts] = await Promise.all([
      devtools.send('Performance.getMetrics'),
      frame.evaluate(() => Reflect.get(window, Symbol.for('streamgauge.frames'))),
    ]);
    const ms = (/** @type {string} */ name) => 1000 * (metrics.find((metric) => metric.name === name)?.value ?? 0);
    const layout = ms('LayoutDuration') + ms('RecalcStyleDuration');
    return { ...counts, cpu_ms: ms('TaskDuration'), script_ms: ms('ScriptDuration'), layout_ms: layout };
  }

  return {
    devtools,
    read,
    /** @type {(note: (totals: Totals) => void, ended: AbortSignal) => Promise<void>} */
    async sample(note, ended) {
      for (; !ended.aborted; await sleep(SAMPLE_EVERY_MS)) note(await read());
    },
  };
}
