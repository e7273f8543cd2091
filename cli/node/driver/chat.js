// One app in a tab of its own, to which questions can be put.
import { awaitTurn, NoAnswer, turnAmong } from '../../../addons/playwright/answer.js';
import { inject } from '../../../addons/playwright/inject.js';
import { progress } from '../terminal.js';
import { firstLine, shown } from './address.js';
import { labelsOf, newContext } from './browser.js';
import { failedRecord } from './failure.js';
import { responds, unlessFrozen, whyNoAnswer, within } from './hangs.js';
import { openApp } from './opening.js';
import { COMPOSER, sender } from './sending.js';
import { followTraffic } from './traffic.js';

/**
 * @typedef {import('streamgauge').GaugeRecord} GaugeRecord
 * @typedef {Awaited<ReturnType<typeof newChat>>} Chat
 *
 * @typedef {object} Turn One question, and all that answered it.
 * @property {string} prompt
 * @property {GaugeRecord[]} records In order. There is at least one.
 * @property {GaugeRecord} last
 * @property {Error} [failure] Why the command gave up on it. The last record then says so too.
 *
 * @typedef {object} Hooks
 * @property {() => Promise<unknown>} [beforeSending]
 * @property {(box: import('./opening.js').Found, ended: AbortSignal, sentAt: number) => Promise<unknown>} [meanwhile]
 *   Runs while the answer comes, and is not waited for.
 */

/** Fixed, so that two probes can tell whether they asked the same. What a person types under --watch gets a random one. */
const SALT = 'streamgauge probe';
const PICTURE_WITHIN_MS = 3000;

/**
 * @param {import('playwright-core').Browser} browser
 * @param {import('./address.js').Address} address
 * @param {import('./options.js').DriverSettings} settings
 * @param {{ stopped: AbortSignal, keepCapture?: boolean }} more
 */
export async function newChat(browser, address, settings, { stopped, keepCapture }) {
  const { timeout } = settings;
  const context = await newContext(browser, address, settings);
  const labels = labelsOf(settings);
  const log = await inject(context, { composer: COMPOSER, labels, salt: SALT, keepCapture }, { showsErrors: true });
  const page = await context.newPage();
  // Attached now, because a frozen tab takes no new session.
  const devtools = await context.newCDPSession(page);
  const traffic = followTraffic(page);
  const { type, send } = sender(page, traffic, settings);
  page.on('crash', () => page.close());
  page.on('dialog', answerDialogs());

  let frame = page.mainFrame();
  let hasOpened = false;
  /** @type {<T>(work: Promise<T>) => Promise<T>} */
  const guarded = (work) => unlessFrozen(work, { frame: () => frame, timeout, stopped });

  /** What a record of the command's own making has in common with the page's. */
  function known() {
    const { endpoint, page: route, transport, model } = log.records.findLast((one) => !one.background) ?? {};
    return { endpoint: endpoint ?? shown(traffic.sentTo || address.url), page: route, transport, model, labels };
  }

  /** Ends the script that keeps the tab frozen, if one does. */
  async function unfreeze(session = devtools) {
    if (await responds(frame)) return;
    await within(session.send('Runtime.terminateExecution'), PICTURE_WITHIN_MS);
  }

  return {
    page,
    unfreeze,
    guarded,
    name: shown(address.url),
    /** The frame that has the text box. */
    frame: () => frame,

    /** Loads the app, or loads it anew. */
    async open() {
      frame = page.mainFrame();
      ({ frame } = await guarded(openApp(page, address.url, settings, { again: hasOpened })));
      hasOpened = true;
    },

    /**
     * It never rejects: a question that goes wrong in any way gives a failed record.
     * @param {string} prompt
     * @param {Hooks} [hooks]
     * @returns {Promise<Turn>}
     */
    async ask(prompt, { beforeSending, meanwhile } = {}) {
      const ended = new AbortController();
      let [askedAt, logged] = [Date.now(), log.records.length];
      try {
        const box = await guarded(type(prompt));
        frame = box.frame;
        await guarded(Promise.resolve(beforeSending?.()));
        [askedAt, logged] = [Date.now(), log.records.length];
        const sendAndGoOn = async () => {
          const at = await send(box, prompt);
          // It fails when the answer ends first, or the page is closed.
          meanwhile?.(box, ended.signal, at).catch(() => {});
          return at;
        };
        const limits = { timeout, giveUp: () => traffic.failure };
        const records = await guarded(
          awaitTurn(page, log, sendAndGoOn, limits).catch(async (error) => {
            throw error instanceof NoAnswer ? await whyNoAnswer(frame, traffic, timeout) : error;
          }),
        );
        const last = records[records.length - 1];
        // The browser tells the network log why a request failed, and the page only that it did.
        const failure = last.outcome === 'error' && last.status === null ? traffic.failure : undefined;
        return { prompt, records, last, failure };
      } catch (/** @type {any} */ failure) {
        const earlier = turnAmong(log.records.slice(logged), 0);
        const soFar = earlier.at(-1)?.turn;
        const turn = soFar && {
          ...soFar,
          step: soFar.step + 1,
          answer_ms: null,
          done_ms: null,
          longest_silence_ms: null,
        };
        const last = failedRecord(failure, askedAt, { ...known(), turn });
        return { prompt, records: [...earlier, last], last, failure };
      } finally {
        ended.abort();
      }
    },

    /**
     * A headless page cannot be looked at, and what it showed is often the cause of a failure.
     * @param {string} path
     */
    async photograph(path) {
      if (!page.url().startsWith('http')) return;
      try {
        await unfreeze();
        await page.screenshot({ path, timeout: PICTURE_WITHIN_MS });
        progress(`What the page showed is in ${path}`);
      } catch (error) {
        progress(`There is no picture of the page: ${firstLine(error)}`);
      }
    },

    close: () => context.close(),
  };
}

/** Playwright would cancel each dialog, and with it a prompt that the app wants confirmed. */
function answerDialogs() {
  const told = new Set();
  /** @param {import('playwright-core').Dialog} dialog */
  return (dialog) => {
    const wantsText = dialog.type() === 'prompt';
    (wantsText ? dialog.dismiss() : dialog.accept()).catch(() => {});
    if (dialog.type() === 'beforeunload' || told.has(dialog.message())) return;
    told.add(dialog.message());
    const reply = wantsText ? 'It was cancelled: to answer it, use probe --watch.' : 'It was answered with OK.';
    progress(`The page opened a dialog: "${dialog.message().slice(0, 200)}" ${reply}`);
  };
}
