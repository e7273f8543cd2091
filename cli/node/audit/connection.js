// One prompt shows whether the app talks to the simulated model. Any other model would be paid for nothing.
import { textOf, withMessage } from '../../../addons/playwright/messages.js';
import { firstLine } from '../driver/address.js';
import { newChat } from '../driver/chat.js';
import { expectedAnswer, promptFor } from '../model/prompts.js';
import wasm from '../wasm.js';
import { DELAY_MS } from './visit.js';

const HOW_TO_CONNECT =
  "Run npx streamgauge model --port 4500, and start the app's backend with " +
  'OPENAI_BASE_URL=http://127.0.0.1:4500/v1 or ANTHROPIC_BASE_URL=http://127.0.0.1:4500.';

/**
 * Rejects with how to connect the app, if it is not. The answer is also the backend's warm-up.
 * @type {(lab: import('./visit.js').Lab, build: import('./visit.js').Build) => Promise<void>}
 */
export async function connect({ browser, settings, stopped }, build) {
  const chat = await newChat(browser, build.address, settings, { stopped });
  try {
    await chat.open();
    const prompt = promptFor('prose', { tokens: 60, rate: 60, delay: DELAY_MS });
    const { records, last, failure } = await chat.ask(prompt);
    if (last.outcome === 'error') {
      build.keep(last);
      const cause = failure ? firstLine(failure) : `${withMessage(last).error}.`;
      throw new Error(
        `The first prompt got no answer. ${cause} ${stopped.aborted ? '' : `The audit needs the simulated model. ${HOW_TO_CONNECT}`}`.trim(),
      );
    }
    if (!wasm.isSimulated(expectedAnswer(prompt).text, records.map(textOf).join(' '))) {
      throw new Error(
        `${chat.name} is not using the simulated model, since it answered with other words. ${HOW_TO_CONNECT}`,
      );
    }
  } catch (error) {
    if (!stopped.aborted) await chat.photograph(settings.failureFile);
    throw error;
  } finally {
    await chat.close();
  }
}
