// The log in a tab that the back/forward cache restores. Playwright turns that cache off, so Puppeteer drives this.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { onPath } from '../support/browser.js';
import { startServer } from '../support/server.js';

const shows = (page, text) =>
  page.waitForFunction((it) => document.body?.innerText.includes(it), { polling: 50 }, text);

/**
 * Chromium keeps no page that is left while a large script arrives, and a Worker that starts as its page is left stays
 * paused for Puppeteer's debugger. The site loads its tokenizer unasked, so a tab waits for that before it leaves.
 */
async function finishLoading(page) {
  await page.waitForFunction(() => globalThis.streamgauge?.o200k, { polling: 50 });
  await page.evaluate(() => streamgauge.o200k().count(''));
}

async function ask(page, site) {
  await page.bringToFront();
  await page.goto(`${site}#/chat?delay=0&rate=200&tokens=20`);
  await page.locator('textarea').fill('Hello');
  const record = page.evaluate(() => new Promise((resolve) => globalThis[Symbol.for('streamgauge')].onRecord(resolve)));
  await page.locator('button[type=submit]').click();
  await record;
}

test('a restored log goes on hearing of records and storing its own, and misses none', async (t) => {
  const server = await startServer();
  const browser = await puppeteer.launch({
    executablePath: onPath('chromium'),
    args: ['--no-sandbox', '--disable-gpu'],
  });
  t.after(() => (server.close(), browser.close()));
  const site = `${server.origin}/dist/site/index.html`;
  const elsewhere = server.page('Elsewhere', { kit: false });
  const [log, chat] = [await browser.newPage(), await browser.newPage()];
  const leaveAndReturn = async (meanwhile) => {
    await log.bringToFront();
    await finishLoading(log);
    await log.goto(elsewhere);
    await meanwhile?.();
    await log.bringToFront();
    await log.goBack();
  };

  await ask(chat, site);
  await log.bringToFront();
  await log.goto(`${site}#/log`);
  await shows(log, '1–1 of 1');
  await log.evaluate(() => addEventListener('pageshow', ({ persisted }) => (window.restored = persisted)));
  await leaveAndReturn();
  const refusal = () => JSON.stringify(performance.getEntriesByType('navigation')[0].notRestoredReasons);
  assert.equal(await log.evaluate(() => window.restored), true, await log.evaluate(refusal));

  await ask(chat, site);
  await log.bringToFront();
  await shows(log, '1–2 of 2');
  await ask(log, site);
  await log.goto(`${site}#/log`);
  await leaveAndReturn(() => ask(chat, site));
  await shows(log, '1–4 of 4');
  await log.reload();
  await shows(log, '1–4 of 4');
});
