// Puts each prompt to the app, and to the baseline's build too if there is one.
import { setTimeout as sleep } from 'node:timers/promises';
import { withMessage } from '../../../addons/playwright/messages.js';
import { firstLine } from '../driver/address.js';
import { progress } from '../terminal.js';
import { filmstrip, startFilming } from './film.js';
import { promptAt } from './prompts.js';

/**
 * @typedef {import('../driver/chat.js').Turn} Turn
 * @typedef {import('./settings.js').Settings} Settings
 * @typedef {import('./results.js').Results} Results
 *
 * @typedef {object} Side One build.
 * @property {import('../driver/chat.js').Chat} chat
 * @property {string} label Follows a run's name. Empty if there is only one build.
 * @property {import('./logbook.js').Logbook} logbook
 * @property {() => Promise<void>} [beforeReload]
 */

/** For the app to finish with one answer, by saving it or naming the chat, before the next prompt. */
const BETWEEN_RUNS_MS = 500;

/** An error of one build's. */
export class SideFailed extends Error {
  /**
   * @param {Side} side
   * @param {string} message
   */
  constructor(side, message) {
    super(message);
    this.side = side;
  }
}

/** @param {Side} side */
const open = (side) => side.chat.open().catch((error) => Promise.reject(new SideFailed(side, firstLine(error))));

/**
 * Rejects at the first run that fails. It raises `settings.runs` while two builds cannot be told apart.
 * @type {(sides: Side[], settings: Settings, results: Results) => Promise<void>}
 */
export async function askInTurn(sides, settings, results) {
  const { warmup, mostRuns, runs: batch } = settings;
  for (const side of sides) {
    progress(`Opening ${side.chat.name}${side.label}`);
    await open(side);
  }
  for (let index = -warmup; index < settings.runs; index++) {
    results.inWarmup = index < 0;
    await askEach(sides, index, settings, results);
    if (index + 1 < settings.runs) continue;
    for (const side of sides) {
      const message = side.logbook.close();
      if (message) throw new SideFailed(side, `Every prompt got the same words${side.label}: ${message}`);
    }
    // Judged once for each batch, since every look at the figures is another chance of a false alarm.
    if (settings.runs < mostRuns && results.judge().unclear) {
      settings.runs = Math.min(settings.runs + batch, mostRuns);
      progress(
        `These runs cannot tell whether it got worse, so there will be ${settings.runs}, of ${mostRuns} at most.`,
      );
    }
  }
}

/** @type {(sides: Side[], index: number, settings: Settings, results: Results) => Promise<void>} */
async function askEach(sides, index, settings, results) {
  const isFirst = index === -settings.warmup;
  const name = index < 0 ? 'Warm-up' : `Run ${index + 1} of ${settings.runs}`;
  // Each build goes first in turn, so that neither gains from a cache or from a machine that drifts.
  const order = index % 2 ? sides : sides.toReversed();

  /** @param {string} prompt */
  async function round(prompt) {
    /** @type {[Side, Turn][]} */
    const turns = [];
    for (const side of order) {
      if (settings.fresh && !isFirst) {
        await side.beforeReload?.();
        await open(side);
      } else await side.chat.guarded(sleep(isFirst ? 0 : BETWEEN_RUNS_MS));
      const turn = await side.chat.ask(prompt);
      turns.push([side, turn]);
      if (hasFailed(turn)) break;
    }
    return turns;
  }

  let turns = await round(promptAt(settings.prompts, index));
  const isOutOfView = turns.some(([, { records }]) => records.every(({ visibility }) => visibility !== 'seen'));
  if (isOutOfView && !isFirst && !settings.fresh && !turns.some(([, turn]) => hasFailed(turn))) {
    // In an app that does not scroll, a conversation soon grows past the bottom of the window.
    progress('That answer did not come into view, so each prompt now gets a new page, as with --fresh.');
    settings.fresh = true;
    settings.turnedFresh = true;
    turns = await round(promptAt(settings.prompts, settings.mostRuns + 1));
  }
  for (const [side, turn] of turns) {
    const verdict = turn.failure ? firstLine(turn.failure) : results.verdictOf(...turn.records.map(withMessage));
    // A warm-up's times are left out, but its failure is one like any other.
    side.logbook.add(turn, { isCounted: index >= 0 || hasFailed(turn) });
    const line = `${name}${side.label}: ${verdict}`;
    const look = settings.pictures ? 'in failure.png' : 'with --watch';
    const advice = turn.failure ? '' : ` Check the app's backend, or see what the page says ${look}.`;
    if (hasFailed(turn)) throw new SideFailed(side, line + advice);
    progress(line);
  }
}

/** @param {Turn} turn */
const hasFailed = ({ records, last }) =>
  last.outcome === 'error' || records.every(({ visibility }) => visibility === 'no-answer');

/**
 * Filming takes CPU from the page, so this answer is not counted. On a new page it is easier to see.
 * @type {(side: Side, settings: Settings) => Promise<ReturnType<typeof filmstrip>>}
 */
export async function filmOneMore({ chat, label }, { prompts, mostRuns }) {
  progress(`Filming one more answer${label}, which is not counted`);
  /** @param {number} index */
  const film = async (index) => {
    let stop = async () => /** @type {import('./film.js').Frame[]} */ ([]);
    const beforeSending = async () => (stop = await startFilming(chat.page));
    const turn = await chat.ask(promptAt(prompts, index), { beforeSending });
    if (turn.failure) throw turn.failure;
    await sleep(BETWEEN_RUNS_MS);
    return filmstrip(await chat.guarded(stop()), turn.records);
  };
  try {
    await chat.open();
    let pictures = await film(mostRuns);
    // In a chat that is taller than the window, the first answer is too far above the text box to be seen.
    if (pictures.length === 0) pictures = await film(mostRuns + 2);
    if (pictures.length === 0) progress('The report has no filmstrip: the answer did not come into view.');
    return pictures;
  } catch (error) {
    progress(`The report has no filmstrip: ${firstLine(error)}`);
    return [];
  }
}
