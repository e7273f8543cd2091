// Waits for the turn that an action begins: one question, and all the requests that answer it.
import { setTimeout as sleep } from 'node:timers/promises';
import { untilIdle, untilMeasuring } from './inject.js';
import { timeFrom } from './new-page.js';

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

export const DEFAULT_TIMEOUT_MS = 120_000;
const POLL_MS = 50;
/** Long enough for an app to begin its next request. */
const QUIET_MS = 1500;
/** `started_at` is rounded, and comes from two of the page's clocks. */
const CLOCK_SLACK_MS = 20;

export class NoAnswer extends Error {}

/**
 * Gives the turn's records in order, once the gauge says that it is over. The gauge knows a turn only from the
 * reader's action. Without one, a record that showed no text may be a title, a tool step or an attempt that the app
 * will retry, so it counts only once the page has stopped posting.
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
    const turnSoFar = () => turnAmong(log.records.slice(known), since);
    for (let count = known; !page.isClosed(); await sleep(POLL_MS)) {
      if (log.records.length > count) posts.touch();
      count = log.records.length;
      const [first] = turnSoFar();
      const isIdle = first && (await untilIdle(log.sourceOf(first).frame, deadline - Date.now()));
      const records = turnSoFar();
      const isLate = Date.now() >= deadline;
      const isQuiet = log.records.length === count && posts.quietFor(QUIET_MS);
      const isOver = isIdle
        ? isQuiet || isLate || isAnswered(records) || (first.turn && records.at(-1)?.outcome === 'error')
        : // Time may run out in a back-off, or because an unrelated stream that never ends keeps the gauge busy.
          isLate && posts.quietFor(0) && (isAnswered(records) || records.at(-1)?.outcome === 'error');
      if (isOver) {
        const action = log.actions.findLast((at) => at >= since && at <= log.sourceOf(first).loadedAt + CLOCK_SLACK_MS);
        if (action && !first.turn) timeFrom(action, records);
        return records;
      }
      const cause = (isLate || isQuiet) && !first && giveUp?.();
      if (cause || isLate) throw cause || new NoAnswer(`No answer ended within ${timeout / 1000} s.`);
    }
    throw new Error('The page was closed before the answer ended.');
  } finally {
    posts.stop();
  }
}

/**
 * The records of the turn that showed text, or else of the latest. Those that know of no turn count as one.
 * @type {(records: GaugeRecord[], since: number) => GaugeRecord[]}
 */
export function turnAmong(records, since) {
  const own = records.filter((record) => !record.background && Date.parse(record.started_at) >= since);
  const chosen = own.find(isSeen) ?? own.at(-1);
  const turn = own.filter((record) => record.turn?.id === chosen?.turn?.id);
  if (chosen?.turn) return turn.toSorted((a, b) => (a.turn?.step ?? 0) - (b.turn?.step ?? 0));
  // What follows the answer and shows nothing is a side request.
  return turn.filter((record, index) => index <= turn.findLastIndex(isSeen) || !isAnswered(turn.slice(0, index)));
}

/** @param {GaugeRecord} record */
const isSeen = (record) => record.visibility === 'seen';

/** @type {(records: GaugeRecord[]) => boolean} The latest text on screen was no preamble to a tool call. */
function isAnswered(records) {
  const last = records.findLast(isSeen);
  return Boolean(last && (last.tool_calls === 0 || last.turn?.answer_ms));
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
