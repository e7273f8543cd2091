// One browser's life. However it ends, the browser is closed and the results are left to publish.
import { firstLine, shown } from '../driver/address.js';
import { describeBrowser, launch } from '../driver/browser.js';
import { newChat } from '../driver/chat.js';
import { DEFAULT_PROMPTS } from './prompts.js';
import { askInTurn, filmOneMore } from './runs.js';
import { watch } from './watch.js';

/**
 * `failure` says why not every run was measured, be it an error, a hang or a signal.
 * @param {import('./settings.js').Settings} settings
 * @param {import('./results.js').Results} results
 * @param {AbortSignal} stopped
 */
export async function measure(settings, results, stopped) {
  let browser;
  let chat;
  let failure;
  try {
    browser = await launch(settings);
    if (settings.watch) await watch(browser, settings, results, stopped);
    else {
      chat = await newChat(browser, settings.address, settings, { stopped });
      await askInTurn(chat, settings, results);
      if (settings.pictures) results.pictures = await filmOneMore(chat, settings);
    }
  } catch (error) {
    failure = firstLine(error);
    if (settings.pictures && !stopped.aborted) await chat?.photograph(results.failureFile);
  } finally {
    await browser?.close();
  }
  const conditions = [
    ...(browser ? describeBrowser(browser, settings) : []),
    ['Asked', settings.watch ? 'By hand' : howAsked(settings)],
    ...(failure ? [['Ended early', failure]] : []),
  ];
  return { failure, about: { title: shown(settings.address.url), conditions } };
}

/** @param {import('./settings.js').Settings} settings */
const howAsked = ({ prompts, warmup, fresh, turnedFresh }) =>
  [
    prompts === DEFAULT_PROMPTS ? 'The default prompts' : 'Your own prompts',
    turnedFresh
      ? 'in one conversation until it outgrew the window, then each on a fresh page'
      : fresh
        ? 'each on a fresh page'
        : 'in one conversation',
    `after ${warmup} left out as warm-up`,
  ].join(', ');
