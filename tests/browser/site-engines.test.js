// Each view's main job in each engine. Only what all of their drivers can do is used: a script in the page.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { ENGINES, launch } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { makeRecords, toJsonl } from '../support/logs.js';
import { assertFields } from '../support/suite.js';

/** Runs in the page, and leaves `user` there. */
function addUser() {
  const find = async (selector, text = '') => {
    for (const deadline = Date.now() + 30_000; Date.now() < deadline;) {
      const found = [...document.querySelectorAll(selector)].find(
        (one) => one.textContent.includes(text) && !one.disabled,
      );
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(`No ${selector} with "${text}"`);
  };
  const faults = [];
  addEventListener('error', ({ message }) => faults.push(message));
  window.user = {
    find,
    faults,
    texts: (selector) => [...document.querySelectorAll(selector)].map((one) => one.textContent),
    async visit(hash) {
      location.hash = hash;
      await new Promise((resolve) => addEventListener('hashchange', () => setTimeout(resolve, 50), { once: true }));
    },
    async recordsOf(count, name) {
      const control = await find('button', name);
      const records = [];
      await new Promise((resolve) => {
        const stop = globalThis[Symbol.for('streamgauge')].onRecord(
          (record) => records.push(record) === count && resolve(stop()),
        );
        control.click();
      });
      return records;
    },
  };
  return find('nav').then(() => {});
}

let demo;
before(async () => (demo = await startDemo()));
after(() => demo.close());

// Chromium has the other tests of the site.
for (const engine of ENGINES.filter((name) => name !== 'chromium')) {
  describe(`the site in ${engine}`, () => {
    let browser, page;
    before(async () => {
      browser = await launch(engine);
      page = await browser.open(demo.url);
      await page.evaluate(addUser);
    });
    after(async () => {
      const faults = await page.evaluate(() => user.faults).finally(() => browser.close());
      assert.deepEqual(faults, []);
    });

    test('races an answer direct and buffered', async () => {
      const { records, answers, stages } = await page.evaluate(async () => {
        await user.visit('#/chat?delay=100&tokens=70&buffer=whole-body');
        const made = await user.recordsOf(2, 'Race direct');
        await user.find('.finding', 'whole-body');
        return { records: made, answers: user.texts('.answer'), stages: user.texts('.stages li span') };
      });
      const [direct, held] = ['direct', 'whole-body'].map((path) => records.find(({ labels }) => labels.path === path));
      assertFields(direct, { outcome: 'complete', visibility: 'seen' });
      assert.ok(direct.first_visible_ms < held.first_visible_ms);
      assert.equal(answers[0], answers[1]);
      assert.ok(stages.includes('Path'));
    });

    test('finds an answer over a WebSocket from the screen', async () => {
      const [record] = await page.evaluate(async () => {
        await user.visit('#/chat?delay=100&tokens=50&transport=websocket');
        (await user.find('textarea')).value = 'How fast is fast enough?';
        return user.recordsOf(1, 'Send');
      });
      assertFields(record, { found_by: 'screen', transport: 'websocket', visibility: 'seen' });
    });

    test('runs lanes', async () => {
      const { records, texts } = await page.evaluate(async () => {
        await user.visit('#/feel?lane=60&lane=100&tokens=50');
        return { records: await user.recordsOf(2, 'Start'), texts: user.texts('.lane-text') };
      });
      for (const record of records) assertFields(record, { answer_tokens: 50, visibility: 'seen' });
      assert.ok(texts[0].length > 100 && texts[0] === texts[1]);
    });

    test('lists its own records, and compares two files', async () => {
      const logs = [800, 400].map((ms) =>
        toJsonl(makeRecords(20, (index) => ({ id: `${ms}-${index}`, first_visible_ms: ms }))),
      );
      const { own, row } = await page.evaluate(async (texts) => {
        await user.visit('#/log');
        const [listed] = user.texts('.pager [role=status]');
        const transfer = new DataTransfer();
        texts.forEach((text, index) => transfer.items.add(new File([text], `${index}.jsonl`)));
        const input = await user.find('input[multiple]');
        input.files = transfer.files;
        input.dispatchEvent(new Event('change', { bubbles: true }));
        await user.find('.pager', 'of 40');
        (await user.find('label', 'Compare')).click();
        return { own: listed, row: (await user.find('tr', 'First visible text')).textContent };
      }, logs);
      assert.equal(own, '1–3 of 3');
      assert.match(row, /800 ms400 ms0\.50/);
    });
  });
}
