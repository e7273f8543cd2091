// One browser's life. However it ends, the browser is closed and the results are left to publish.
import { firstLine, titleOf } from '../driver/address.js';
import { describeBrowser, launch } from '../driver/browser.js';
import { newChat } from '../driver/chat.js';
import { capturesIn } from './captures.js';
import { logbookOf } from './logbook.js';
import { DEFAULT_PROMPTS } from './prompts.js';
import { askInTurn, filmOneMore, SideFailed } from './runs.js';
import { watch } from './watch.js';

/**
 * `failure` says why not every run was measured, be it an error, a hang or a signal.
 * @param {import('./settings.js').Settings} settings
 * @param {import('./results.js').Results} results
 * @param {AbortSignal} stopped
 */
export async function measure(settings, results, stopped) {
  let browser;
  /** @type {import('./runs.js').Side[]} */
  const sides = [];
  let failure;
  const captures = capturesIn(settings.out);
  const { keepCapture } = settings;
  try {
    browser = await launch(settings);
    if (settings.watch) await watch(browser, settings, results, { stopped, captures });
    else {
      const builds = [
        { address: settings.address, label: '', keep: results.keep },
        ...(settings.against
          ? [{ address: settings.against, label: ' in the baseline', keep: results.keepBaseline }]
          : []),
      ];
      for (const { address, label, keep } of builds) {
        // The baseline keeps a capture too, so that both builds bear its cost.
        const chat = await newChat(browser, address, settings, { stopped, keepCapture });
        sides.push({ chat, label, logbook: logbookOf(keep, settings.prompts) });
      }
      const [{ chat }] = sides;
      const saveCapture = keepCapture ? () => chat.unfreeze().then(() => captures.save(chat.frame())) : undefined;
      sides[0].beforeReload = saveCapture;
      await askInTurn(sides, settings, results).finally(saveCapture);
      if (settings.pictures) results.pictures = await filmOneMore(sides[0], settings);
      if (settings.pictures && settings.against) results.baselinePictures = await filmOneMore(sides[1], settings);
    }
  } catch (error) {
    failure = firstLine(error);
    const isPictured = settings.pictures && !stopped.aborted && error instanceof SideFailed;
    if (isPictured) await error.side.chat.photograph(results.failureFile);
  } finally {
    for (const { logbook } of sides) logbook.close();
    await browser?.close();
    captures.announce();
  }
  const conditions = [
    ...(browser ? describeBrowser(browser, settings) : []),
    ['Asked', settings.watch ? 'By hand' : howAsked(settings)],
    ...(failure ? [['Ended early', failure]] : []),
  ];
  const baseline = settings.against && { baseline_title: titleOf(settings.against.url) };
  return { failure, about: { title: titleOf(settings.address.url), ...baseline, conditions } };
}

/** @param {import('./settings.js').Settings} settings */
const howAsked = ({ prompts, warmup, fresh, turnedFresh, against }) =>
  [
    prompts === DEFAULT_PROMPTS ? 'The default prompts' : 'Your own prompts',
    turnedFresh
      ? 'in one conversation until it outgrew the window, then each on a fresh page'
      : fresh
        ? 'each on a fresh page'
        : 'in one conversation',
    `with ${warmup} more to warm up, which count only if they fail`,
    ...(against ? ['to both builds in turn'] : []),
  ].join(', ');
