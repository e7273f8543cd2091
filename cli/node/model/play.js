// Writes a reply of the simulation's in real time.
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * @typedef {{ at_ms: number, text: string }} Event
 * @typedef {{ events: Event[], end_ms: number }} Stream
 * @typedef {{ at_ms: number, status: number, body: string }} Whole
 */

/**
 * Gives a function that waits until `ms` after `start`, and says whether the client is still there.
 * Each wait is for a moment, not for a gap, so lateness does not add up.
 * @param {import('node:http').ServerResponse} response
 * @param {number} start As `performance.now()` gives it.
 */
export function scheduleFor(response, start) {
  const left = new AbortController();
  response.once('close', () => left.abort());
  return async (/** @type {number} */ ms) => {
    const remaining = () => start + ms - performance.now();
    // Node's timers count whole milliseconds, and can fire up to one early.
    while (remaining() > 0 && !response.destroyed) {
      await sleep(remaining(), undefined, { signal: left.signal }).catch(() => {});
    }
    return !response.destroyed;
  };
}

/**
 * Writes each event at its time, until the stream ends or the client leaves.
 * @param {import('node:http').ServerResponse} response
 * @param {Stream} stream
 * @param {number} start
 * @param {() => string} [prefix] What to write before each event.
 */
export async function play(response, { events, end_ms }, start, prefix = () => '') {
  const waitUntil = scheduleFor(response, start);
  response.flushHeaders();
  for (const { at_ms, text } of events) {
    if (!(await waitUntil(at_ms))) return;
    response.write(prefix() + text);
  }
  await waitUntil(end_ms);
  response.end();
}
