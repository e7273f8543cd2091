// Logs a build's turns, once it is clear that they are answers.
//
// An app may show "Something went wrong" where the answer would be, with no other sign of a failure. That shows only
// in every prompt getting the same words, so turns wait here for as long as they do.
import { textOf } from '../../../addons/playwright/messages.js';
import { asFailure } from '../driver/failure.js';
import wasm from '../wasm.js';

/**
 * @typedef {import('../driver/chat.js').Turn} Turn
 * @typedef {ReturnType<typeof logbookOf>} Logbook
 */

const QUOTED_CHARACTERS = 120;

/** @type {(turns: Turn[]) => boolean} */
const isOneMessage = (turns) =>
  wasm.isOneMessage(
    JSON.stringify(
      turns.map(({ prompt, last }) => ({ ...last, text: { prompt, reasoning: '', answer: textOf(last) } })),
    ),
  );

/** @type {(keep: (record: object) => void, prompts: string[]) => { add: (turn: Turn, how: { isCounted: boolean }) => void, close: () => string | undefined }} */
export function logbookOf(keep, prompts) {
  /** @type {Turn[]} */
  const turns = [];
  /** @type {Turn[]} */
  const waiting = [];
  let areAnswers = new Set(prompts).size === 1;
  const release = () => waiting.splice(0).forEach(({ records }) => records.forEach((record) => keep(record)));

  return {
    add(turn, { isCounted }) {
      turns.push(turn);
      if (isCounted) waiting.push(turn);
      areAnswers ||= turn.prompt !== turns[0].prompt && !isOneMessage(turns);
      if (areAnswers) release();
    },

    /** Logs what still waits. If that is no answers, it is logged as failures, and this gives what to tell the user. */
    close() {
      if (areAnswers || !isOneMessage(turns)) return void release();
      for (const { last } of waiting.splice(0)) keep(asFailure(last, 'Every prompt got the same words'));
      return (
        `"${textOf(turns[0].last).trim().slice(0, QUOTED_CHARACTERS)}" That is a message of the app's, such as an ` +
        'error. If it is a stand-in for the model, use streamgauge model, or ask one --prompt.'
      );
    },
  };
}
