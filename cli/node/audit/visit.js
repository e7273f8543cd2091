// One check's time in its tab: the questions that it asks, and what was observed of their answers.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { firstLine } from '../driver/address.js';
import { newChat } from '../driver/chat.js';
import { Failure } from '../driver/failure.js';
import { within } from '../driver/hangs.js';
import { promptFor } from '../model/prompts.js';
import { countFrames, meterOf } from './meter.js';
import { startProfile } from './profile.js';

/**
 * @typedef {{ workload: import('../model/prompts.js').Workload, tokens: number, rate?: number }} Order Without a rate, the answer comes at once.
 * @typedef {Awaited<ReturnType<typeof openVisit>>} Visit
 *
 * @typedef {object} Build One running app.
 * @property {import('../driver/address.js').Address} address
 * @property {(record: import('streamgauge').GaugeRecord) => void} keep
 * @property {boolean} isBaseline
 * @property {Observed[]} observed
 *
 * @typedef {object} Lab
 * @property {import('playwright-core').Browser} browser
 * @property {import('./settings.js').Settings} settings
 * @property {AbortSignal} stopped
 *
 * @typedef {object} Observed As `Observed` in crate/src/audit/check.rs.
 * @property {string} name
 * @property {object[]} answers
 * @property {{ froze: string } | { failed: string } | { skipped: string }} [ending]
 * @property {object} [profile]
 */

/** The model's wait before its first token. It is in each prompt, so the model's own flags do not matter. */
export const DELAY_MS = 300;
/** How far into an answer the reader acts. */
const ACT_AFTER_MS = 1200;
/** After this many frames that changed the page, the answer has begun. */
const FRAMES_OF_TEXT = 3;
const POLL_MS = 100;
const BETWEEN_ANSWERS_MS = 300;
/** An answer that runs out of time while the main thread works this share of it was held up by the page. */
const SATURATED = 0.5;
const PROFILE_WITHIN_MS = 60_000;

/**
 * Runs a check in a new tab, which is closed however the check ends.
 * With `isProfiled` its answers are profiled instead of measured, since a profiler slows the page.
 * @param {Lab} lab
 * @param {Build} build
 * @param {import('./checks.js').Check} check
 * @returns {Promise<Observed>}
 */
export async function runCheck(lab, build, { run, ...about }, { isProfiled = false } = {}) {
  /** @type {Observed} */
  const observed = { ...about, answers: [] };
  const chat = await newChat(lab.browser, build.address, lab.settings, { stopped: lab.stopped });
  try {
    const visit = await openVisit(chat, lab, build, observed);
    await run(isProfiled ? { ...visit, measure: visit.profile } : visit);
  } catch (error) {
    const isFrozen = error instanceof Failure && error.isFrozen;
    observed.ending = isFrozen ? { froze: `${error.summary}.` } : { failed: firstLine(error) };
  } finally {
    await chat.close();
  }
  return observed;
}

/**
 * @param {import('../driver/chat.js').Chat} chat
 * @param {Lab} lab
 * @param {Build} build
 * @param {Observed} observed
 */
async function openVisit(chat, { settings }, build, observed) {
  await chat.page.addInitScript(countFrames);
  await chat.open();
  const meter = await chat.guarded(meterOf(chat.frame()));
  // An app may bring an earlier check's conversation back, and the same words twice could be mistaken for each other.
  let seed = [...observed.name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) * 100;
  let historyTokens = 0;

  /** @type {(order: Order, hooks?: import('../driver/chat.js').Hooks) => Promise<import('../driver/chat.js').Turn>} */
  async function ask(order, hooks) {
    await sleep(BETWEEN_ANSWERS_MS);
    const [began, before] = [Date.now(), await chat.guarded(meter.read())];
    const { workload, tokens, rate } = order;
    const pace = rate ? { rate, delay: DELAY_MS } : { instant: true };
    const turn = await chat.ask(promptFor(workload, { tokens, seed: seed++, ...pace }), hooks);
    historyTokens += tokens;
    if (turn.failure instanceof Failure && turn.failure.isLate) {
      const after = await chat.guarded(meter.read());
      if (after.cpu_ms - before.cpu_ms > SATURATED * (Date.now() - began)) {
        turn.failure = new Failure(`The page was still busy with it after ${settings.timeout / 1000} s`, '', {
          isFrozen: true,
        });
      }
    }
    return turn;
  }

  /** @param {import('../driver/chat.js').Turn} turn */
  function requireAnswer({ failure, last }) {
    if (failure) throw failure;
    if (['error', 'truncated'].includes(last.outcome))
      throw new Error(`The answer failed: ${last.error ?? 'it was cut off'}.`);
  }

  /** @type {(action: import('./reader.js').Action) => import('../driver/chat.js').Hooks['meanwhile']} */
  const acting = (action) => async (box, ended) => {
    /** @type {(ms: number) => Promise<void>} */
    const pause = (ms) => sleep(ms, undefined, { signal: ended });
    await pause(DELAY_MS);
    // A backend may take its own time before it asks the model.
    for (const { frames } = await meter.read(); (await meter.read()).frames < frames + FRAMES_OF_TEXT;)
      await pause(POLL_MS);
    await pause(ACT_AFTER_MS);
    const skipped = await action(chat.page, box, settings.stop);
    if (skipped && observed.answers.length === 0) observed.ending = { skipped };
  };

  return {
    /** @param {Order} order It only makes the conversation longer, and is not logged unless it fails. */
    async fill(order) {
      const turn = await ask(order);
      if (turn.last.outcome === 'error') build.keep(turn.last);
      requireAnswer(turn);
    },

    /** @type {(order: Order, action?: import('./reader.js').Action) => Promise<void>} */
    async measure(order, action) {
      const { tokens, rate = Infinity } = order;
      const answer = { tokens, history_tokens: historyTokens };
      /** @type {(import('./meter.js').Totals & { ms: number })[]} */
      const readings = [];
      /** @type {import('../driver/chat.js').Hooks['meanwhile']} */
      const sampling = (_, ended, sentAt) =>
        meter.sample((totals) => readings.push({ ...totals, ms: Date.now() - sentAt }), ended);
      const turn = await ask(order, { meanwhile: action ? acting(action) : sampling });
      const { input_delay_ms: lead, first_answer_ms: arrived, perceived_ms: shown } = turn.last;
      const firstTokenMs = arrived === null ? (shown ?? DELAY_MS) : arrived + (lead ?? 0);
      const samples = readings.map(({ ms, ...totals }) => ({
        ...totals,
        tokens: Math.min(tokens, Math.max(0, ((ms - firstTokenMs) * rate) / 1000)),
      }));
      observed.answers.push({ ...answer, samples, records: turn.records });
      for (const record of turn.records) build.keep(record);
      requireAnswer(turn);
    },

    /** @type {(order: Order, action?: import('./reader.js').Action) => Promise<void>} */
    async profile(order, action) {
      if (build.isBaseline) return;
      /** @type {Awaited<ReturnType<typeof startProfile>> | undefined} */
      let stop;
      await ask(order, {
        beforeSending: async () => (stop = await startProfile(chat, meter)),
        meanwhile: action && acting(action),
      });
      await chat.unfreeze(meter.devtools);
      const path = join(settings.out, `${observed.name}.cpuprofile`);
      observed.profile = stop && (await within(stop(path), PROFILE_WITHIN_MS));
    },
  };
}
