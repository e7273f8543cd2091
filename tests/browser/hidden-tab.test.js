// A tab that the reader really leaves. Playwright keeps every tab showing, so Puppeteer drives this.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { onPath } from '../support/browser.js';
import { serveReplies } from '../support/from-screen/backend.js';
import { ANSWER, answerOf } from '../support/from-screen/scenes.js';
import { startServer } from '../support/server.js';
import { APP, assertFields } from '../support/suite.js';

let server, browser, script;
before(async () => {
  server = await startServer();
  script = await server.bundle('from-screen/chat.js');
  browser = await puppeteer.launch({ executablePath: onPath('chromium'), args: ['--no-sandbox', '--disable-gpu'] });
});
after(() => (server.close(), browser.close()));

for (const carrier of ['OpenAI fetch', 'socket']) {
  for (const [when, shown] of Object.entries({ 'before its answer': 'Assistant', 'in mid-answer': 'Tides rise' })) {
    test(`by ${carrier}, a tab that is left ${when} claims nothing that was not seen`, async () => {
      const [other, page] = [await browser.newPage(), await browser.newPage()];
      await page.goto(server.page(`${APP}<script src="${script}"></script>`));
      const url = serveReplies(server, carrier, [answerOf(ANSWER, { start: 2000, gap: 200 })]);
      await page.evaluate(async (settings) => (await start(), void (await openChat(settings)).ask()), { carrier, url });
      await page.waitForFunction((text) => document.body.innerText.includes(text), {}, shown);
      await other.bringToFront();
      const [[record], isHidden] = await page.evaluate(async () => [await logged(), document.hidden]);
      await Promise.all([page.close(), other.close()]);

      assert.deepEqual([isHidden, record.perceived_ms === null], [true, shown === 'Assistant']);
      assertFields(record, {
        visibility: 'hidden-tab',
        outcome: 'complete',
        answer_chars: ANSWER.length,
        last_visible_ms: null,
      });
      assert.ok(record.first_answer_ms >= 2000 && !record.turn.longest_silence_ms);
      assert.deepEqual(
        record.findings.filter(({ kind }) => ['render-lag', 'not-all-shown', 'silent-wait'].includes(kind)),
        [],
      );
    });
  }
}
