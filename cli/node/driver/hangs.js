// Ends a wait for a page that hangs, and says why it hangs.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from './failure.js';

/** @typedef {import('playwright-core').Frame} Frame */

/** A page that runs no script of ours within this time is frozen. */
const RESPONDS_WITHIN_MS = 1500;
const WATCH_GROWTH_MS = 1000;
/** A ticking clock or a spinner's dots change the page's text by less. */
const GROWTH_CHARACTERS = 8;

/** @type {<T>(work: Promise<T>, ms: number) => Promise<T | undefined>} Undefined if the work takes longer. */
export const within = (work, ms) => Promise.race([work, sleep(ms, undefined, { ref: false })]);

/** @param {Frame} frame One that is gone or loading is not frozen. */
export const responds = (frame) =>
  within(
    frame.evaluate(() => true).catch(() => true),
    RESPONDS_WITHIN_MS,
  );

/** @param {number} timeout */
const frozen = (timeout) =>
  new Failure(
    `The page does not respond after ${timeout / 1000} s`,
    'A script of its own keeps the tab busy. Record it in the Performance panel of DevTools, or allow longer with --timeout.',
    { isFrozen: true },
  );

/**
 * Playwright waits without limit for a frozen tab to take a key or run a script. This rejects in its place, once
 * `timeout` has passed, and also when the command is stopped.
 * @template T
 * @param {Promise<T>} work
 * @param {{ frame: () => Frame, timeout: number, stopped: AbortSignal }} limits
 * @returns {Promise<T>}
 */
export async function unlessFrozen(work, { frame, timeout, stopped }) {
  const done = new AbortController();
  const { signal } = done;
  async function watch() {
    await sleep(timeout, undefined, { signal });
    while (await responds(frame())) await sleep(RESPONDS_WITHIN_MS, undefined, { signal });
    throw frozen(timeout);
  }
  async function untilStopped() {
    if (!stopped.aborted) await once(stopped, 'abort', { signal });
    throw stopped.reason;
  }
  return /** @type {Promise<T>} */ (Promise.race([work, watch(), untilStopped()]).finally(() => done.abort()));
}

/**
 * Runs in the page: whether the answer, or else the page's text, is still growing.
 * @param {{ ms: number, characters: number }} least
 */
async function isGrowing({ ms, characters }) {
  const lengths = new Set();
  const gauge = /** @type {any} */ (window)[Symbol.for('streamgauge')];
  const stop = gauge.onProgress((/** @type {any} */ soFar) => lengths.add(soFar.answer_chars));
  const before = document.body.innerText.length;
  await new Promise((resolve) => setTimeout(resolve, ms));
  stop();
  return lengths.size > 1 || document.body.innerText.length - before >= characters;
}

/**
 * Why no answer had ended when the time was up.
 * @type {(frame: Frame, traffic: import('./traffic.js').Traffic, timeout: number) => Promise<Failure>}
 */
export async function whyNoAnswer(frame, traffic, timeout) {
  const looking = frame.evaluate(isGrowing, { ms: WATCH_GROWTH_MS, characters: GROWTH_CHARACTERS }).catch(() => false);
  const growing = await within(looking, WATCH_GROWTH_MS + RESPONDS_WITHIN_MS);
  if (growing === undefined) return frozen(timeout);
  const seconds = `${timeout / 1000} s`;
  if (growing) {
    return new Failure(
      `The answer was still growing after ${seconds}`,
      "If it has no end, limit the model's output tokens. Otherwise ask for less with --prompt, or allow longer with --timeout.",
      { isLate: true },
    );
  }
  const advice = traffic.isResponding
    ? "The prompt was sent, and its response began, but it is still open with no new text: check that the app's backend ends it, or allow longer with --timeout."
    : traffic.sentTo || traffic.hasPosted
      ? "The prompt was sent: check the app's backend, or allow longer with --timeout."
      : 'The prompt was not seen to leave the page: name the controls with --input and --send, or try --watch.';
  return new Failure(`No answer ended within ${seconds}`, advice, { isLate: true });
}
