// Tells which record is the answer to an action.
import { setTimeout as sleep } from 'node:timers/promises';
import { untilMeasuring } from './inject.js';

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

export const DEFAULT_TIMEOUT_MS = 120_000;
const POLL_MS = 50;
/** Long enough for an app to begin a retry, or the next request of a tool step. */
const QUIET_MS = 1500;
/** `started_at` is rounded, and comes from two of the page's clocks. */
const CLOCK_SLACK_MS = 20;

export class NoAnswer extends Error {}

/**
 * A record whose text was on screen is the answer. Any other may be a title, a tool step or an attempt that the
 * app will retry, so it counts only once the page has stopped posting.
 *
 * @param {import('playwright-core').Page} page
 * @param {import('./inject.js').Log} log
 * @param {() => Promise<number | void>} send If it took several tries, it gives the last one's time on the page's clock.
 * @param {{ timeout: number, giveUp?: () => Error | undefined }} limits `giveUp` is asked while the page is quiet.
 * @returns {Promise<GaugeRecord[]>}
 */
export async function awaitTurn(page, log, send, { timeout, giveUp }) {
  // An action may itself open the app.
  if (page.url() !== 'about:blank') await untilMeasuring(page.mainFrame());
  const began = await page.evaluate(() => Date.now());
  const known = log.records.length;
  const posts = followPosts(page);
  try {
    const since = ((await send()) ?? began) - CLOCK_SLACK_MS;
    const deadline = Date.now() + timeout;
    for (let count = known; !page.isClosed(); await sleep(POLL_MS)) {
      if (log.records.length > count) posts.touch();
      count = log.records.length;
      const own = log.records.slice(known).filter((one) => !one.background && Date.parse(one.started_at) >= since);
      const seen = own.find((record) => record.visibility === 'seen');
      if (seen) return [seen];

      const late = Date.now() > deadline;
      if (!late && !posts.quietFor(QUIET_MS)) continue;
      const failed = own.findLast((record) => record.outcome === 'error');
      const unseen = failed ?? own.find((record) => late || record.answer_chars > 0 || record.tool_calls === 0);
      if (unseen) return [unseen];
      const cause = giveUp?.() ?? (late && new NoAnswer(`No answer ended within ${timeout / 1000} s.`));
      if (cause) throw cause;
    }
    throw new Error('The page was closed before the answer ended.');
  } finally {
    posts.stop();
  }
}

/** @param {import('playwright-core').Page} page */
function followPosts(page) {
  const open = new Set();
  let last = Date.now();
  const touch = () => void (last = Date.now());
  /** @param {import('playwright-core').Request} request */
  const begin = (request) => void (request.method() === 'POST' && open.add(request));
  /** @param {import('playwright-core').Request} request */
  const end = (request) => void (open.delete(request) && touch());
  // A refusal whose body the app never reads is never reported as finished.
  /** @param {import('playwright-core').Response} response */
  const refused = (response) => void (response.status() >= 400 && end(response.request()));
  page.on('request', begin).on('requestfinished', end).on('requestfailed', end).on('response', refused);
  return {
    touch,
    quietFor: (/** @type {number} */ ms) => open.size === 0 && Date.now() - last >= ms,
    stop: () =>
      page.off('request', begin).off('requestfinished', end).off('requestfailed', end).off('response', refused),
  };
}
