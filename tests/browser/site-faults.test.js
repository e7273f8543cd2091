// The demo's turns of several requests, and its faults, each with the figure that the kit gives it.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchHeadlessShell } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { ask, button, closeSite, millisecondsOf, openSite, recordsOf, visit } from '../support/site.js';
import { assertWithin } from '../support/suite.js';

let browser, demo, page;
before(async () => {
  [browser, demo] = await Promise.all([launchHeadlessShell(), startDemo()]);
  page = await openSite(browser, demo.url);
});
after(() => closeSite(page).finally(() => Promise.all([demo.close(), browser.close()])));

const kinds = (record) => record.findings.map(({ kind }) => kind);
const figure = (name) =>
  page
    .locator('.experience dl > div', { has: page.getByText(name, { exact: true }) })
    .locator('.value')
    .textContent();

/** Asks with these settings, does `meanwhile` once the answer shows, and gives the turn's records. */
async function turnWith(query, { requests = 1, meanwhile } = {}) {
  await visit(page, `#/chat?delay=100&${query}`);
  await button(page, 'New chat').dispatchEvent('click');
  await page.getByLabel('Message').fill('Hello');
  return recordsOf(page, requests, async () => {
    await page.keyboard.press('Enter');
    await page.locator('.answer', { hasText: /\w/ }).waitFor();
    await meanwhile?.();
  });
}

test("an agent's turn gives both waits and the silence", async () => {
  const [first, last] = await turnWith('rate=100&tokens=40&turn=agent', { requests: 2 });
  assert.match(await page.locator('.answer').innerText(), /^Let me check that\.\s+Every word/);
  assert.deepEqual([first.tool_calls, last.turn.id, last.turn.step], [1, first.turn.id, 2]);
  assert.ok(kinds(last).includes('silent-wait'), kinds(last));
  assertWithin(millisecondsOf(await figure('The answer')) - millisecondsOf(await figure('First text')), 3000, 6000);
});

test('a retry counts from Enter, and is no failure', async () => {
  const [refused, last] = await turnWith('rate=100&tokens=40&turn=retry', { requests: 2 });
  assert.deepEqual([refused.status, last.outcome, last.turn.step], [429, 'complete', 2]);
  assert.ok(kinds(last).includes('retried'), kinds(last));
  assertWithin(millisecondsOf(await figure('First text')), 2200, 6000);
  assert.equal(await page.locator('.thread [role=alert]').count(), 0);
});

test('freezes', async () => {
  await turnWith('tokens=80&fault=freezes');
  assertWithin(millisecondsOf(await figure('Longest frame')), 590, 2000);
});

test('slow typing', async () => {
  const [record] = await turnWith('tokens=100&fault=slow-typing', { meanwhile: () => page.keyboard.type('Hi') });
  assertWithin(millisecondsOf(await figure('Slowest input')), 290, 2000);
  assert.ok(kinds(record).includes('slow-input'), kinds(record));
});

test('a pulled scroll', async () => {
  const meanwhile = async () => {
    await page.waitForFunction(() => document.querySelector('.thread').scrollTop > 150);
    await page.locator('.thread').hover();
    await page.mouse.wheel(0, -300);
  };
  const [record] = await turnWith('rate=100&fault=pulled-scroll', { meanwhile });
  assertWithin(Number(await figure('Scroll pulls')), 1, 20);
  assert.ok(kinds(record).includes('scroll-pulled'), kinds(record));
});

test('Markdown flashes only on the page with that fault', async () => {
  const [record] = await turnWith('fault=markdown-flash');
  assertWithin(millisecondsOf(await figure('Markdown flash')), 500, 10_000);
  assert.ok(kinds(record).includes('markup-flash'), kinds(record));

  await visit(page, '#/chat?delay=0&rate=60');
  for (const prompt of ['Hello', 'How fast?', 'And nginx?']) {
    assert.ok(!kinds(await ask(page, prompt)).includes('markup-flash'), prompt);
  }
});

test('a slow Stop', async () => {
  const [record] = await turnWith('fault=slow-stop', { meanwhile: () => button(page, 'Stop').click() });
  assertWithin(millisecondsOf(await figure('Stop took')), 1300, 4000);
  assert.ok(kinds(record).includes('slow-stop'), kinds(record));
});
