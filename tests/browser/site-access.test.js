// Every view, filled, in both themes and at both widths.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchHeadlessShell } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { ask, button, closeSite, openSite, recordsOf, violations, visit } from '../support/site.js';

let browser, server, page;
before(async () => {
  [browser, server] = await Promise.all([launchHeadlessShell(), startServer()]);
  page = await openSite(browser, `${server.origin}/dist/site/index.html`, { tokenizer: true, reducedMotion: 'reduce' });
});
after(() => closeSite(page).finally(() => (server.close(), browser.close())));

async function check() {
  for (const [colorScheme, width] of [
    ['dark', 375],
    ['light', 1400],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    assert.deepEqual(await violations(page), [], `${colorScheme} at ${width} px`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, 'it scrolls sideways');
  }
  const size = (fontSize) => page.evaluate((to) => (document.documentElement.style.fontSize = to), fontSize);
  await page.setViewportSize({ width: 360, height: 900 });
  await size('200%');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, 'large text scrolls sideways');
  await size('');
  await page.setViewportSize({ width: 1400, height: 900 });
}

test('the chat', async () => {
  await button(page, 'Send').waitFor();
  await check();
  await visit(page, '#/chat?delay=0&rate=500&reasoning=5&failure=stream-error');
  await ask(page, 'How fast?');
  await visit(page, '#/chat?delay=0&rate=150&buffer=whole-body');
  await recordsOf(page, 2, () => button(page, 'Race direct against buffered').click());
  await check();
});

test('the lanes', async () => {
  await visit(page, '#/feel?lane=500&lane=1000&lane=3000&tokens=200');
  await page.getByText('Delay, bursts and pauses').first().click();
  await recordsOf(page, 3, () => button(page, 'Start').click());
  await check();
});

test('the log', async () => {
  await visit(page, '#/log');
  for (const name of ['Requests', 'Distributions', 'Compare']) {
    await page.getByRole('radio', { name }).check();
    await check();
  }
});

test('the keyboard reaches the theme, which outlives a reload', async () => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.getByRole('link', { name: 'Log' }).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.reload();
  await page.getByRole('navigation').waitFor();
  assert.notEqual(await ground(), light);
});
