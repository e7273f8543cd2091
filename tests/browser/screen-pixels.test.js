// The screen's clock against the compositor's pixels. `./dev bench screen-accuracy` prints the strict table.

import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { ENGINES, launchChromium } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { findings } from '../support/screen.js';
import { startServer } from '../support/server.js';
import { median } from '../support/median.js';
import { FRAME_MS, SCENES, sample, sampleSite, stackPage } from '../support/stacks.js';
import { assertWithin } from '../support/suite.js';

/** On a busy machine the compositor itself runs late now and then, so a page is judged by its median. */
const SAMPLES = 5;

describe('against pixels', { skip: !ENGINES.includes('chromium') && 'only Chromium has a screencast' }, async () => {
  const [server, browser] = await Promise.all([startServer(), launchChromium()]);
  after(() => browser.close().finally(server.close));
  const chatScript = await server.bundle('screen/chat.js');
  const errors = [];

  /** The median distance of a page's first and last moments from its pixels. */
  async function medianErrors(t, take) {
    const samples = [];
    while (samples.length < SAMPLES) samples.push(await take());
    for (const { record } of samples) {
      assert.equal(record.visibility, 'seen');
      assert.ok(!findings(record).includes('not-all-shown'));
    }
    const [first, last] = ['first', 'last'].map((moment) => {
      const distances = samples.map((one) => one[moment]);
      t.diagnostic(`${moment} text, ms after the pixels: ${distances.map((ms) => ms.toFixed(1)).join(', ')}`);
      return median(distances.map(Math.abs));
    });
    errors.push(first);
    return { first, last };
  }

  async function assertAccurate(t, take, { inkGoesOn } = {}) {
    const { first, last } = await medianErrors(t, take);
    assertWithin(first, 0, 2 * FRAME_MS, "the first text's median error");
    if (!inkGoesOn) assertWithin(last, 0, 2 * FRAME_MS, "the last text's median error");
  }

  for (const [name, scene] of Object.entries(SCENES)) {
    test(name, async (t) => {
      const url = await stackPage(server, chatScript, scene);
      await assertAccurate(t, () => sample(browser, url), scene);
    });
  }

  test('Leptos, the demo', async (t) => {
    const demo = await startDemo();
    t.after(demo.close);
    const take = async () => {
      const taken = await sampleSite(browser, demo.url);
      assert.ok(taken.record.input_delay_ms > 0, 'the Enter key caused the request');
      return taken;
    };
    // The page scrolls as its figures come in, which moves the ink.
    await assertAccurate(t, take, { inkGoesOn: true });
  });

  test('the median page is within one frame', () => assert.ok(median(errors) <= FRAME_MS, errors.join(', ')));
});
