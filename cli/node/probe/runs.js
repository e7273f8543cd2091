// The two ways to get answers: the command asks, or a person does.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { inject } from '../../../addons/playwright/inject.js';
import { withMessage } from '../../../addons/playwright/messages.js';
import { asker, COMPOSER } from './asker.js';
import { firstLine, slowDown } from './browser.js';
import { openChat, shown, visit } from './chat.js';
import { filmstrip, startFilming } from './film.js';
import { promptAt } from './prompts.js';
import { progress } from './results.js';

/**
 * @typedef {import('./settings.js').Settings} Settings
 * @typedef {(context: import('playwright-core').BrowserContext, settings: Settings, results: import('./results.js').Results, stopped: Promise<unknown>) => Promise<void>} Session
 */

/** For the app to finish with one answer, by saving it or naming the chat, before the next prompt. */
const BETWEEN_RUNS_MS = 500;

/** Fixed, so that two probes can tell whether they asked the same. What a person types under --watch gets a random one. */
const SALT = 'streamgauge probe';

/** @type {(settings: Settings) => Record<string, string>} */
const labelsOf = ({ phone, cpu }) => ({
  ...(phone && { device: 'phone' }),
  ...(cpu > 1 && { cpu_slowdown: String(cpu) }),
});

/** @type {Session} */
export async function askInTurn(context, settings, results) {
  const { warmup, runs, prompts } = settings;
  const log = await inject(
    context,
    { composer: COMPOSER, labels: labelsOf(settings), salt: SALT },
    { showsErrors: true },
  );
  const page = await context.newPage();
  page.on('crash', () => page.close());
  const ask = asker(page, log, settings);
  progress(`Opening ${shown(settings.url)}`);
  await openChat(page, settings);
  const reopen = () => openChat(page, settings, { again: true });

  for (let index = -warmup; index < runs; index++) {
    const isFirstOnPage = index === -warmup || settings.fresh;
    if (index > -warmup) await (settings.fresh ? reopen() : sleep(BETWEEN_RUNS_MS));
    let record = await ask(promptAt(prompts, index));
    if (record.visibility === 'not-found' && !isFirstOnPage) {
      // In an app that does not scroll, a conversation soon grows past the bottom of the window.
      progress('That answer did not come into view, so each prompt now gets a new page, as with --fresh.');
      settings.fresh = true;
      settings.turnedFresh = true;
      await reopen();
      record = await ask(promptAt(prompts, runs + 1));
    }
    const name = index < 0 ? 'Warm-up' : `Run ${index + 1} of ${runs}`;
    const verdict = results.verdictOf(withMessage(record));
    if (index >= 0) results.keep(record);
    if (record.outcome === 'error' || record.visibility === 'no-answer') {
      throw new Error(`${name}: ${verdict} Check the app's backend, or see what the page says with --watch.`);
    }
    progress(`${name}: ${verdict}`);
  }

  if (!settings.pictures) return;
  // Filming takes CPU from the page, so this answer is not counted. On a new page it is easier to see.
  progress('Filming one more answer, which is not counted');
  /** @param {number} index */
  const film = async (index) => {
    let stop = async () => /** @type {import('./film.js').Frame[]} */ ([]);
    const record = await ask(promptAt(prompts, index), async () => (stop = await startFilming(page)));
    await sleep(BETWEEN_RUNS_MS);
    return filmstrip(await stop(), record);
  };
  try {
    await reopen();
    results.pictures = await film(runs);
    // In a chat that is taller than the window, the first answer is too far above the text box to be seen.
    if (results.pictures.length === 0) results.pictures = await film(runs + 2);
    if (results.pictures.length === 0) progress('The report has no filmstrip: the answer did not come into view.');
  } catch (error) {
    if (!page.isClosed()) progress(`The report has no filmstrip: ${firstLine(error)}`);
  }
}

/** @type {Session} */
export async function watch(context, settings, results, stopped) {
  const log = await inject(
    context,
    { composer: settings.input, labels: labelsOf(settings) },
    { overlay: true, showsErrors: true },
  );
  log.onRecord = (record) => {
    if (record.background) return;
    results.keep(record);
    progress(`Answer ${results.kept}: ${results.verdictOf(withMessage(record))}`);
  };
  const closed = new Promise((resolve) => {
    context.on('page', (page) => {
      page.on('close', () => context.pages().length === 0 && resolve(undefined));
      slowDown(page.mainFrame(), settings).catch(() => {});
    });
  });
  const page = await context.newPage();
  await Promise.race([visit(page, settings), stopped]);
  progress(
    `${settings.saveLogin ? 'Log in, and chat if you like' : 'Chat in the window'}. Close it, or press Ctrl-C here, when you are done.`,
  );
  await Promise.race([closed, stopped, once(/** @type {any} */ (context), 'close')]);
  log.onRecord = undefined;

  if (!settings.saveLogin) return;
  const state = await context.storageState({ indexedDB: true }).catch((error) => {
    throw new Error('The browser quit before the login was saved. Close only its window, or press Ctrl-C here.', {
      cause: error,
    });
  });
  writeFileSync(settings.saveLogin, JSON.stringify(state), { mode: 0o600 });
  progress(`Saved the login in ${settings.saveLogin}. It holds credentials: keep it out of version control.`);
}
