// The log view, with files as users have them.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { launchHeadlessShell } from '../support/browser.js';
import { makeRecords, scratchFolder, streamgauge, toJsonl } from '../support/logs.js';
import { startServer } from '../support/server.js';
import { logFile, openLogs } from '../support/site-log.js';
import { button, closeSite, openSite, parseLines, saved, visit } from '../support/site.js';

let browser, server, page;
before(async () => {
  [browser, server] = await Promise.all([launchHeadlessShell(), startServer()]);
  page = await openSite(browser, `${server.origin}/dist/site/index.html#/log`);
});
afterEach(async () => {
  if (await button(page, 'Close files').isVisible()) await button(page, 'Close files').click();
  await visit(page, '#/log');
});
after(() => closeSite(page).finally(() => (server.close(), browser.close())));

/** Twenty requests of one day, first visible after about `ms`. */
const day = (number, ms, extra) =>
  makeRecords(20, (index) => ({
    id: `${number}-${index}`,
    started_at: new Date(Date.UTC(2026, 0, number, 0, index)).toISOString(),
    first_visible_ms: ms + (index % 3) - 1,
    ...extra,
  }));
const [SLOW, FAST] = [day(1, 800), day(2, 400)];

const show = (name) => page.getByRole('radio', { name }).check();
const range = () => page.locator('.pager [role=status]').textContent();
const comparedRow = () => page.getByRole('row', { name: 'First visible text' });
const compared = async () => (await comparedRow().locator('td').allTextContents()).slice(0, 3);

test('exports keep two files apart, as the screen does', async () => {
  await openLogs(page, logFile('one.jsonl', SLOW), logFile('two.jsonl', FAST));
  const file = (name) => saved(page, button(page, name));
  const files = parseLines(await file('JSONL')).map((record) => record.labels.file);
  assert.deepEqual(files, [...Array(20).fill('one.jsonl'), ...Array(20).fill('two.jsonl')]);
  for (const name of ['CSV', 'Markdown', 'HTML report']) {
    const text = await file(name);
    assert.ok(/one\\?\.jsonl/.test(text) && /two\\?\.jsonl/.test(text) && !text.includes('file=(none)'), name);
  }
  await show('Compare');
  assert.match(await file('Markdown'), /one\\?\.jsonl.*two\\?\.jsonl/s);
  for (const name of ['Markdown', 'HTML report'])
    assert.match(await file(name), /B is better.*from 812 ms to 412 ms/, name);

  await show('Requests');
  await page.getByLabel('Filter').fill('file=two.jsonl');
  assert.match(await page.getByRole('group', { name: 'Export' }).textContent(), /^Export 20 of 40/);
  for (const name of ['Markdown', 'HTML report']) assert.match(await file(name), /Only the 20 of 40 requests/, name);
});

test('the earlier run is before, a swap stays, and a log is not compared with itself', async () => {
  await openLogs(page, logFile('direct.jsonl', FAST), logFile('buffered.jsonl', SLOW));
  await show('Compare');
  assert.deepEqual(await compared(), ['800 ms', '400 ms', '0.50']);
  await button(page, 'Swap').click();
  await show('Requests');
  await page.getByLabel('Filter').fill('complete');
  await page.getByRole('link', { name: 'Feel' }).click();
  await page.getByRole('link', { name: 'Log', exact: true }).click();
  await show('Compare');
  assert.deepEqual(await compared(), ['400 ms', '800 ms', '2.00']);

  await page.setViewportSize({ width: 360, height: 800 });
  for (const cell of await comparedRow().locator('td').all()) {
    const { x, width } = await cell.boundingBox();
    assert.ok(x + width <= 360, `${await cell.textContent()} ends at ${x + width} px`);
  }
  await page.setViewportSize({ width: 1400, height: 900 });

  await page.getByLabel('After').selectOption({ label: 'direct.jsonl' });
  await page.getByText('Both sides are the same requests').waitFor();
  assert.equal(await comparedRow().count(), 0);
});

test('a comparison follows the filter, though its groups stay the same', async () => {
  const both = (number, ms) => [
    ...day(number, ms, { model: 'large' }),
    ...day(number + 10, ms / 2, { model: 'small' }),
  ];
  await openLogs(page, logFile('one.jsonl', both(1, 800)), logFile('two.jsonl', both(2, 400)));
  await show('Compare');
  for (const [filter, before] of [
    ['large', '800 ms'],
    ['small', '400 ms'],
    ['large', '800 ms'],
  ]) {
    await page.getByLabel('Filter').fill(filter);
    assert.equal((await compared())[0], before);
  }
});

test('logs that have a file label of their own are compared, and keep it', async () => {
  const labels = { file: 'report.pdf' };
  await openLogs(page, logFile('one.jsonl', day(1, 800, { labels })), logFile('two.jsonl', day(2, 400, { labels })));
  await show('Compare');
  assert.deepEqual(await compared(), ['800 ms', '400 ms', '0.50']);
  assert.deepEqual(parseLines(await saved(page, button(page, 'JSONL')))[0].labels, {
    ...labels,
    log_file: 'one.jsonl',
  });
});

test('a record in two exports counts once, in the earlier, whichever is opened first', async () => {
  const files = [logFile('monday.jsonl', SLOW), logFile('all.jsonl', [...SLOW, ...FAST])];
  for (const order of [files, files.toReversed()]) {
    await openLogs(page, ...order);
    await page.getByText('repeats 20 records').waitFor();
    await show('Compare');
    assert.deepEqual(await compared(), ['800 ms', '400 ms', '0.50']);
    assert.match(await comparedRow().textContent(), /20 \| 20better/);
    await button(page, 'Close files').click();
  }
});

test('a CSV in Windows-1252 is refused in the words of the command', async () => {
  await openLogs(page, logFile('sound.jsonl', day(1, 800, { model: 'modèle' })));
  const path = join(scratchFolder(), 'excel.csv');
  writeFileSync(path, (await saved(page, button(page, 'CSV'))).replace(/^\uFEFF/, ''), 'latin1');
  await openLogs(page, path);
  const refusal = (await page.getByRole('alert').textContent()).replace('excel.csv: ', '');
  assert.match(refusal, /not UTF-8/);
  assert.ok(streamgauge(['report', path]).stderr.includes(refusal.replace(/^line \d+: /, '')));
  assert.equal(await range(), '1–20 of 20');
});

test('a folder, a .gz and a torn last line are read', async () => {
  const folder = join(scratchFolder(), 'week');
  mkdirSync(join(folder, '.trash'), { recursive: true });
  writeFileSync(join(folder, '.trash/old.jsonl'), toJsonl(day(3, 100)));
  writeFileSync(join(folder, '1.jsonl.gz'), gzipSync(toJsonl(SLOW)));
  writeFileSync(join(folder, '2.jsonl'), `${toJsonl(FAST)}{"schema":1,"i`);
  writeFileSync(join(folder, 'notes.txt'), 'No log');
  const drop = async () => {
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  };
  for (const open of [() => page.getByLabel('Open a folder').setInputFiles(folder), drop]) {
    await open();
    assert.equal(await range(), '1–20 of 40');
    assert.match(await page.getByRole('alert').textContent(), /^week\/2\.jsonl: line 21/);
    await button(page, 'Close files').click();
  }
});

test('a stray CSV costs a folder nothing, and a picture is refused as one', async () => {
  const folder = join(scratchFolder(), 'runs');
  mkdirSync(folder);
  writeFileSync(join(folder, 'a-budget.csv'), 'item,price\ntea,3\n');
  writeFileSync(join(folder, 'log.jsonl'), toJsonl(SLOW));
  await page.getByLabel('Open a folder').setInputFiles(folder);
  assert.equal(await range(), '1–20 of 20');
  assert.match(await page.getByRole('alert').textContent(), /^Left out runs\/a-budget\.csv/);

  await openLogs(page, { name: 'chart.png', mimeType: 'image/png', buffer: await page.screenshot() });
  assert.match(await page.getByRole('alert').textContent(), /^chart\.png: this is not a text file/);
});

test('a filter takes field=value, and goes with the records that it was for', async () => {
  await openLogs(page, logFile('one.jsonl', [...SLOW, ...day(2, 400, { outcome: 'error', status: 500 }).slice(0, 3)]));
  for (const [filter, count] of [
    ['outcome=error', 3],
    ['Outcome=Complete', 20],
    ['status=500 outcome=error', 3],
  ]) {
    await page.getByLabel('Filter').fill(filter);
    assert.equal(await range(), `1–${count} of ${count}`);
  }
  await button(page, 'Close files').click();
  await openLogs(page, logFile('two.jsonl', FAST));
  assert.equal(await range(), '1–20 of 20');
});

test('a reload says that it has closed the files', async () => {
  await openLogs(page, logFile('one.jsonl', SLOW));
  await page.waitForURL(/source=files/);
  await page.reload();
  await page.getByText('a reload does not keep them').waitFor();
});

test('storage that fails is told', async () => {
  assert.equal(await page.getByText('cannot store the log').count(), 0);
  const denied = await openSite(browser, 'about:blank');
  await denied.addInitScript(() => {
    IDBObjectStore.prototype.add = () => {
      throw new DOMException('The disk is full.', 'QuotaExceededError');
    };
  });
  await denied.goto(`${server.origin}/dist/site/index.html#/log`);
  await denied.getByText('cannot store the log (The disk is full)').waitFor();
  await closeSite(denied);
});

test('a large log shows progress, leaves the page responsive, and can be cancelled', async () => {
  const path = join(scratchFolder(), 'large.jsonl');
  writeFileSync(path, toJsonl(makeRecords(30_000)));
  await openLogs(page, logFile('small.jsonl', SLOW));
  await page.getByLabel('Open log files').setInputFiles(path);
  await page.waitForFunction(() => document.querySelector('progress')?.value > 0);
  // Playwright's own click would first wait for frames to settle, by which time a fast machine has finished.
  await button(page, 'Cancel').dispatchEvent('click');
  await page.getByText('large.jsonl was not opened').waitFor();
  assert.equal(await range(), '1–20 of 20');
  await openLogs(page, logFile('next.jsonl', FAST));
  assert.equal(await range(), '1–20 of 40');
});
