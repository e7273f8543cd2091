// Measures while a person chats in the browser's window.
import { once } from 'node:events';
import { inject } from '../../../addons/playwright/inject.js';
import { withMessage } from '../../../addons/playwright/messages.js';
import { labelsOf, newContext, slowDown } from '../driver/browser.js';
import { followLogin } from '../driver/login.js';
import { visit } from '../driver/opening.js';
import { progress } from '../terminal.js';

/**
 * @param {import('playwright-core').Browser} browser
 * @param {import('./settings.js').Settings} settings
 * @param {import('./results.js').Results} results
 * @param {{ stopped: AbortSignal, captures: ReturnType<typeof import('./captures.js').capturesIn> }} more
 */
export async function watch(browser, settings, results, { stopped, captures }) {
  const interrupted = stopped.aborted ? Promise.resolve() : once(stopped, 'abort');
  const context = await newContext(browser, settings.address, settings);
  const log = await inject(
    context,
    { composer: settings.input, labels: labelsOf(settings), keepCapture: settings.keepCapture },
    { overlay: true, showsErrors: true },
  );
  let saving = Promise.resolve();
  log.onRecord = (record) => {
    if (record.background) return;
    results.keep(record);
    // Now, because the page is gone once the person has closed it.
    if (settings.keepCapture) saving = saving.then(() => captures.save(log.sourceOf(record).frame, { replaces: true }));
    progress(`Answer ${results.kept}: ${results.verdictOf(withMessage(record))}`);
  };
  const saveLogin = settings.saveLogin && followLogin(context);
  // With no listener Playwright would cancel each dialog before the person could answer it.
  context.on('dialog', () => {});
  const closed = new Promise((resolve) => {
    context.on('close', resolve).on('page', (page) => {
      page.on('close', () => context.pages().length === 0 && resolve(undefined));
      slowDown(page.mainFrame(), settings).catch(() => {});
    });
  });
  const page = await context.newPage();
  await Promise.race([visit(page, settings.address.url, settings), interrupted]);
  progress(
    `${saveLogin ? 'Log in, and chat if you like' : 'Chat in the window'}. Close it, or press Ctrl-C here, when you are done.`,
  );
  await Promise.race([closed, interrupted]);
  log.onRecord = undefined;
  await saving;

  if (!saveLogin || !settings.saveLogin) return;
  await saveLogin(settings.saveLogin);
  progress(`Saved the login in ${settings.saveLogin}. It holds credentials: keep it out of version control.`);
}
