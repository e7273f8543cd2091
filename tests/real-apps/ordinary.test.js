// Pages from real libraries, in which text follows a real Enter and no model is asked. None may give a record.

import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/browser.js';
import { SAVES_CAPTURES, saveCapture } from '../support/captures.js';
import { INSTALLED, OFFLINE, SOURCES } from './launch.js';
import { startOrdinaryBackend } from './ordinary-backend.js';

/** Longer than the quiet after which a short text with no other sign has ended. */
const NO_RECORD_WITHIN_MS = 17_000;

/** For each page: where to click, and a text that it must go on to show. */
const PAGES = {
  datatables: ['input', /filtered from 2,000/],
  tabulator: ['input', /book about the harbour.*part 6/],
  xterm: ['.xterm-screen', /has finished/],
  terminal: ['#console', /has\sfinished/],
  quill: ['.ql-editor', /to Friday/],
  easymde: ['.CodeMirror', /Preview: the harbour/],
  typed: ['input', /we deliver there/],
  'tom-select': ['.ts-control', /book about the harbour/],
  htmx: ['input', /has finished/],
  people: ['input', /long ladder/],
  turbo: ['input', /a moderator/],
  sweetalert: ['.swal2-input', /name is taken/],
};

let server, browser;
before(async () => {
  // Bundled beside their own packages.
  cpSync(join(SOURCES, 'ordinary'), join(INSTALLED, 'ordinary'), { recursive: true });
  [server, browser] = await Promise.all([startOrdinaryBackend(), launchChromium(OFFLINE)]);
});
after(() => browser.close().then(server.close));

describe('no record', { concurrency: 4 }, () => {
  for (const [name, [box, shows]] of Object.entries(PAGES)) {
    it(name, async (test) => {
      const entryPoints = [join(INSTALLED, 'ordinary', `${name}.js`)];
      const script = await server.bundle(name, { entryPoints, loader: { '.css': 'text' } });
      const page = await browser.newPage();
      test.after(() => page.close());
      await page.goto(
        server.page(
          `<script>window.gauge = streamgauge.install({ keepCapture: true })</script><script src="${script}"></script>`,
        ),
      );
      await page.locator(box).first().click();
      for (const line of ['the harbour', 'and the early train']) {
        await page.keyboard.type(line, { delay: 40 });
        await sleep(500);
        await page.keyboard.press('Enter');
        await page.getByText(shows).first().waitFor();
        await sleep(3000);
      }
      await sleep(NO_RECORD_WITHIN_MS);

      if (SAVES_CAPTURES) {
        const capture = await page.evaluate(async () => (await gauge.capture()).text());
        saveCapture('ordinary', name, capture, { answers: [] });
      }
      const records = await page.evaluate(() => (gauge.uninstall(), gauge.records()));
      assert.deepEqual(
        records.map(({ found_by, outcome, answer_chars }) => [found_by, outcome, answer_chars]),
        [],
      );
    });
  }
});
