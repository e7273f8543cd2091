// One browser's life. However it ends, the browser is closed and the results are left to publish.
import { firstLine, launch, newContext } from './browser.js';
import { shown } from './chat.js';
import { DEFAULT_PROMPTS } from './prompts.js';
import { progress } from './results.js';
import { askInTurn, watch } from './runs.js';

/**
 * @param {import('./settings.js').Settings} settings
 * @param {import('./results.js').Results} results
 * @param {Promise<unknown>} stopped
 */
export async function measure(settings, results, stopped) {
  const browser = await launch(settings);
  let failure;
  try {
    const context = await newContext(browser, settings);
    await (settings.watch
      ? watch(context, settings, results, stopped)
      : Promise.race([askInTurn(context, settings, results, stopped), stopped]));
  } catch (error) {
    failure = firstLine(error);
    if (settings.pictures) await photograph(browser, results.failureFile);
  } finally {
    await browser.close();
  }
  return {
    failure,
    about: { title: shown(settings.url), conditions: conditionsOf(settings, browser.version(), failure) },
  };
}

/**
 * A headless page cannot be looked at, and what it showed is often the cause. One that hangs gives no picture.
 * @type {(browser: import('playwright-core').Browser, path: string) => Promise<void>}
 */
async function photograph(browser, path) {
  const page = browser
    .contexts()[0]
    ?.pages()
    .find((one) => one.url().startsWith('http'));
  await page?.screenshot({ path, timeout: 3000 }).then(
    () => progress(`What the page showed is in ${path}`),
    () => {},
  );
}

/** @type {(settings: import('./settings.js').Settings, version: string, failure?: string) => string[][]} */
function conditionsOf({ watch: byHand, phone, cpu, prompts, warmup, fresh, turnedFresh }, version, failure) {
  const device = [phone ? "A phone's screen on slow 4G" : 'Desktop', ...(cpu > 1 ? [`CPU ${cpu} times slower`] : [])];
  const asked = [
    prompts === DEFAULT_PROMPTS ? 'The default prompts' : 'Your own prompts',
    turnedFresh
      ? 'in one conversation until it outgrew the window, then each on a fresh page'
      : fresh
        ? 'each on a fresh page'
        : 'in one conversation',
    `after ${warmup} left out as warm-up`,
  ];
  return [
    ['Browser', `Chromium ${version}`],
    ['Device', device.join(', ')],
    ['Asked', byHand ? 'By hand' : asked.join(', ')],
    ...(failure ? [['Ended early', failure]] : []),
  ];
}
