// Each of the demo's buffers, raced several times on each of its pages.

import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { after, before, test } from 'node:test';
import { Worker } from 'node:worker_threads';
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
const nameOf = (record) => kindsIn(record, 'path').join() || record.delivery;

let browser, demo, page;
before(async () => {
  [browser, demo] = await Promise.all([launchChromium(), startDemo()]);
  page = await openSite(browser, demo.url);
});
after(() => closeSite(page).finally(() => Promise.all([demo.close(), browser.close()])));

/** Gives the records of the direct answer and of the buffered one. */
async function race(settings) {
  // At 20 tokens a second the held start lasts long enough for a reader to notice.
  await visit(page, `#/chat?rate=20&tokens=100&${new URLSearchParams(settings)}`);
  await button(page, 'New chat').dispatchEvent('click');
  const records = await recordsOf(page, 2, () => button(page, 'Race direct against buffered').click());
  return ['direct', settings.buffer].map((path) => records.find(({ labels }) => labels.path === path));
}

for (const [slow, blamed] of Object.entries(PAGES)) {
  for (const buffer of BUFFERS) {
    test(`${buffer} on the ${slow} page`, async (t) => {
      const named = [];
      for (const seed of SEEDS) {
        const [direct, held] = await race({ buffer, page: slow, seed });
        assert.deepEqual(kindsIn(direct, 'path'), [], `seed ${seed}`);
        // On a loaded machine any page may really be blocked, which then explains its lag.
        const isBlamed = kindsIn(direct, 'page').some((kind) => kind === blamed || kind === 'main-thread-blocked');
        if (blamed) assert.ok(isBlamed, `seed ${seed}: ${kindsIn(direct, 'page')}`);
        named.push(nameOf(held));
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

test('while other programs take the CPU, the path is blamed only for the buffer that is there', async (t) => {
  const rivals = Array.from({ length: 2 * availableParallelism() }, () => new Worker('for (;;);', { eval: true }));
  t.after(() => Promise.all(rivals.map((rival) => rival.terminate())));
  for (const buffer of BUFFERS) {
    const [direct, held] = await race({ buffer, page: 'prompt', seed: 1 });
    t.diagnostic(nameOf(held));
    assert.deepEqual(kindsIn(direct, 'path'), [], buffer);
    assert.ok([buffer, 'bursty', 'unknown'].includes(nameOf(held)), `${buffer} was called ${nameOf(held)}`);
  }
});
