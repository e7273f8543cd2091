// Prompts for the simulated model, and what it will answer to them. Nothing here talks to a running model.
import wasm from '../wasm.js';

export const DEFAULT_PACE = { delay: 400, rate: 40 };

/**
 * @typedef {'prose' | 'code' | 'table' | 'formulas' | 'cjk' | 'unbroken' | 'mixed' | 'reasoning' | 'tool'
 *   | 'failure' | 'rate-limit' | 'retry' | 'stream-error' | 'cut'} Workload
 *
 * @typedef {object} Settings
 * @property {number} [tokens] The answer's length, up to 20,000.
 * @property {number} [rate] Tokens a second.
 * @property {number} [delay] Milliseconds to the first token.
 * @property {number} [reasoning] Tokens of reasoning before the answer.
 * @property {number} [pause] Milliseconds of silence, a third of the way through.
 * @property {number} [jitter] How far a gap may stray from the mean, in percent.
 * @property {number} [seed] Another seed gives other words.
 * @property {boolean} [instant] The whole answer comes at once, as for building a long conversation.
 *
 * @typedef {object} Expected Times count from when the model has the request.
 * @property {string} text Markdown. It opens and ends with plain text, and leaves no syntax unclosed.
 * @property {string} reasoning
 * @property {import('./play.js').Event[]} pieces Each piece of `text`, with when it is written.
 * @property {number} end_ms
 * @property {boolean} fails
 */

/**
 * The prompt always names its pace, so the answer does not depend on the flags that the model was started with.
 * @param {Workload} workload
 * @param {Settings} [settings]
 */
export function promptFor(workload, { instant = false, ...numbers } = {}) {
  const { delay = DEFAULT_PACE.delay, rate = DEFAULT_PACE.rate } = numbers;
  const settings = Object.entries(instant ? numbers : { ...numbers, delay, rate });
  const words = settings.filter(([, value]) => value !== undefined).map(([name, value]) => `${name}=${value}`);
  return ['simulate', workload, ...words, ...(instant ? ['instant'] : [])].join(' ');
}

/**
 * The words hold for any prompt. The times hold if the prompt names its pace, or the model runs at `pace`.
 * @param {string} prompt
 * @param {{ delay: number, rate: number }} [pace]
 * @returns {Expected}
 */
export const expectedAnswer = (prompt, { delay, rate } = DEFAULT_PACE) =>
  JSON.parse(wasm.expectedAnswer(`delay=${delay}&rate=${rate}`, prompt));
