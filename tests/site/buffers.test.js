// Each of the demo's buffers, raced several times on each of its pages.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { button, closeSite, openSite, recordsOf, visit } from '../support/site.js';

const BUFFERS = ['block-buffer', 'whole-body', 'timer-flush', 'held-start', 'bursty'];
const PAGES = {
  prompt: null,
  throttled: 'render-lag',
  typewriter: 'render-lag',
  busy: 'main-thread-blocked',
  'slow-submit': 'slow-submit',
};
const SEEDS = [1, 2, 3];

const kindsIn = (record, place) => record.findings.filter(({ where }) => where === place).map(({ kind }) => kind);

let browser, demo, page;
before(async () => {
  [browser, demo] = await Promise.all([launchChromium(), startDemo()]);
  page = await openSite(browser, demo.url);
});
after(() => closeSite(page).finally(() => Promise.all([demo.close(), browser.close()])));

for (const [slow, blamed] of Object.entries(PAGES)) {
  for (const buffer of BUFFERS) {
    test(`${buffer} on the ${slow} page`, async (t) => {
      const named = [];
      for (const seed of SEEDS) {
        // At 20 tokens a second the held start lasts long enough for a reader to notice.
        await visit(page, `#/chat?rate=20&tokens=100&buffer=${buffer}&page=${slow}&seed=${seed}`);
        await button(page, 'New chat').dispatchEvent('click');
        const records = await recordsOf(page, 2, () => button(page, 'Race direct against buffered').click());
        const [direct, held] = ['direct', buffer].map((path) => records.find(({ labels }) => labels.path === path));
        assert.deepEqual(kindsIn(direct, 'path'), [], `seed ${seed}`);
        // On a loaded machine any page may really be blocked, which then explains its lag.
        const isBlamed = kindsIn(direct, 'page').some((kind) => kind === blamed || kind === 'main-thread-blocked');
        if (blamed) assert.ok(isBlamed, `seed ${seed}: ${kindsIn(direct, 'page')}`);
        named.push(kindsIn(held, 'path').join() || held.delivery);
      }
      t.diagnostic(named.join('; '));
      // A busy page moves every read to the end of a task. `bursty` then says that the path held the text, and not how.
      const truthful = slow === 'busy' ? [buffer, 'bursty', 'unknown'] : [buffer];
      assert.deepEqual(
        named.filter((name) => !truthful.includes(name)),
        [],
      );
    });
  }
}
