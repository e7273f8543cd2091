// The screen's clock against the compositor's pixels. `./dev bench screen-accuracy` prints the strict table.

import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { ENGINES, launchChromium } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { findings } from '../support/screen.js';
import { startServer } from '../support/server.js';
import { FRAME_MS, SCENES, median, sample, sampleSite, stackPage } from '../support/stacks.js';

/** On a busy machine the compositor itself runs late, so a sample that misses is reported and taken again. */
const ATTEMPTS = 6;

describe('against pixels', { skip: !ENGINES.includes('chromium') && 'only Chromium has a screencast' }, async () => {
  const [server, browser] = await Promise.all([startServer(), launchChromium()]);
  after(() => browser.close().finally(server.close));
  const chatScript = await server.bundle('screen/chat.js');
  const errors = [];

  async function assertAccurate(t, take, { inkGoesOn } = {}) {
    let [bestFirst, bestLast] = [Infinity, inkGoesOn ? 0 : Infinity];
    for (let attempt = 1; attempt <= ATTEMPTS && (bestFirst > FRAME_MS || bestLast > 2 * FRAME_MS); attempt++) {
      const { record, first, last } = await take();
      assert.equal(record.visibility, 'seen');
      assert.ok(!findings(record).includes('not-all-shown'));
      t.diagnostic(`sample ${attempt}: first ${first.toFixed(1)} ms, last ${last.toFixed(1)} ms from the pixels`);
      [bestFirst, bestLast] = [Math.min(bestFirst, Math.abs(first)), Math.min(bestLast, Math.abs(last))];
    }
    errors.push(bestFirst);
    assert.ok(Math.max(bestFirst, bestLast) <= 2 * FRAME_MS, `off by ${bestFirst} and ${bestLast} ms at best`);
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
