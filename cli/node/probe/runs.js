// Puts the prompts to the app, one after another.
import { setTimeout as sleep } from 'node:timers/promises';
import { withMessage } from '../../../addons/playwright/messages.js';
import { firstLine } from '../driver/address.js';
import { progress } from '../terminal.js';
import { filmstrip, startFilming } from './film.js';
import { promptAt } from './prompts.js';

/**
 * @typedef {import('../driver/chat.js').Chat} Chat
 * @typedef {import('./settings.js').Settings} Settings
 * @typedef {import('./results.js').Results} Results
 */

/** For the app to finish with one answer, by saving it or naming the chat, before the next prompt. */
const BETWEEN_RUNS_MS = 500;

/** @type {(chat: Chat, settings: Settings, results: Results) => Promise<void>} Rejects at the first run that fails. */
export async function askInTurn(chat, settings, results) {
  const { warmup, runs, prompts } = settings;
  progress(`Opening ${chat.name}`);
  await chat.open();

  for (let index = -warmup; index < runs; index++) {
    const isFirstOnPage = index === -warmup || settings.fresh;
    if (index > -warmup) await (settings.fresh ? chat.open() : chat.guarded(sleep(BETWEEN_RUNS_MS)));
    let turn = await chat.ask(promptAt(prompts, index));
    if (turn.last.visibility === 'not-found' && !hasFailed(turn) && !isFirstOnPage) {
      // In an app that does not scroll, a conversation soon grows past the bottom of the window.
      progress('That answer did not come into view, so each prompt now gets a new page, as with --fresh.');
      settings.fresh = true;
      settings.turnedFresh = true;
      await chat.open();
      turn = await chat.ask(promptAt(prompts, runs + 1));
    }
    const name = index < 0 ? 'Warm-up' : `Run ${index + 1} of ${runs}`;
    const verdict = turn.failure ? firstLine(turn.failure) : results.verdictOf(...turn.records.map(withMessage));
    // A warm-up's times are left out, but its failure is one like any other.
    if (index >= 0 || hasFailed(turn)) for (const record of turn.records) results.keep(record);
    if (hasFailed(turn)) {
      const advice = turn.failure ? '' : " Check the app's backend, or see what the page says with --watch.";
      throw new Error(`${name}: ${verdict}${advice}`);
    }
    progress(`${name}: ${verdict}`);
  }
}

/** @param {import('../driver/chat.js').Turn} turn */
const hasFailed = ({ last }) => last.outcome === 'error' || last.visibility === 'no-answer';

/**
 * Filming takes CPU from the page, so this answer is not counted. On a new page it is easier to see.
 * @type {(chat: Chat, settings: Settings) => Promise<ReturnType<typeof filmstrip>>}
 */
export async function filmOneMore(chat, { prompts, runs }) {
  progress('Filming one more answer, which is not counted');
  /** @param {number} index */
  const film = async (index) => {
    let stop = async () => /** @type {import('./film.js').Frame[]} */ ([]);
    const turn = await chat.ask(promptAt(prompts, index), async () => (stop = await startFilming(chat.page)));
    if (turn.failure) throw turn.failure;
    await sleep(BETWEEN_RUNS_MS);
    return filmstrip(await chat.guarded(stop()), turn.records);
  };
  try {
    await chat.open();
    let pictures = await film(runs);
    // In a chat that is taller than the window, the first answer is too far above the text box to be seen.
    if (pictures.length === 0) pictures = await film(runs + 2);
    if (pictures.length === 0) progress('The report has no filmstrip: the answer did not come into view.');
    return pictures;
  } catch (error) {
    progress(`The report has no filmstrip: ${firstLine(error)}`);
    return [];
  }
}
