import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchHeadlessShell } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { copies, logFile, openLogs } from '../support/site-log.js';
import { HOSTILE, ask, button, closeSite, openSite, parseLines, saved, visit } from '../support/site.js';

let browser, server, page, record;
before(async () => {
  [browser, server] = await Promise.all([launchHeadlessShell(), startServer()]);
  page = await openSite(browser, `${server.origin}/dist/site/index.html#/log`);
  await page.getByText('Nothing is measured yet').waitFor();
  await visit(page, '#/chat?delay=0&rate=100&tokens=20');
  record = await ask(page);
  await visit(page, '#/log');
});
after(() => closeSite(page).finally(() => (server.close(), browser.close())));

const show = (name) => page.getByRole('radio', { name }).check();
const firstVisible = () => page.locator('tbody tr td:nth-child(2)').allTextContents();
const range = () => page.locator('.pager [role=status]').textContent();

test("this browser's records outlive a reload, and leave in every format", async () => {
  const file = (name) => saved(page, button(page, name));
  assert.match(await file('CSV'), new RegExp(`first_visible_ms.*\n.*${record.id}`, 's'));
  assert.equal(JSON.parse(await file('OTLP')).resourceSpans.length, 1);
  assert.ok(JSON.parse(await file('Perfetto')).traceEvents.length > 0);
  assert.match(await file('Markdown'), /\|.*p50/);
  const report = await file('HTML report');
  assert.match(report, /^<!doctype html>.*class="stages"/is);
  await page.reload();
  assert.equal(await range(), '1–1 of 1');
  assert.deepEqual(await page.locator('.detail figcaption .key').allTextContents(), ['Sent', 'Arrived', 'Visible']);
  assert.deepEqual(parseLines(await file('JSONL')), [record]);
});

test('a dropped CSV is read, and a bad file is named and loses nothing', async () => {
  const csv = await saved(page, button(page, 'CSV'));
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([`\uFEFF${text}`], 'dropped.csv'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, csv);
  await page.getByRole('radio', { name: 'dropped.csv', checked: true }).waitFor();
  await openLogs(page, logFile('broken.jsonl', `${JSON.stringify(record)}\n{"id":`), logFile('empty.jsonl', ''));
  const [broken, empty] = await page.getByRole('alert').allTextContents();
  assert.match(broken, /^broken\.jsonl: .*line 2/i);
  assert.match(empty, /^empty\.jsonl: /);
  assert.deepEqual(parseLines(await saved(page, button(page, 'JSONL'))), [record]);
  await button(page, 'Close files').click();
});

test('10,000 rows are sorted, paged and filtered, and the export follows the filter', async () => {
  const records = copies({ schema: 1, end_ms: 20_000, labels: record.labels }, 10_000, 100);
  Object.assign(records[500], { model: 'Needle', first_visible_ms: null, unknown_field: 7 });
  await openLogs(page, logFile('large.jsonl', records));
  assert.equal(await range(), '1–20 of 10,000');
  await button(page, 'First visible').click();
  assert.deepEqual((await firstVisible()).slice(0, 2), ['100 ms', '101 ms']);
  await button(page, 'Next').click();
  assert.equal((await firstVisible())[0], '120 ms');
  await button(page, 'First visible').click();
  assert.equal((await firstVisible())[0], '10.1 s');

  await page.getByLabel('Filter').fill('needle view=chat');
  assert.deepEqual(await firstVisible(), ['–']);
  const exported = parseLines(await saved(page, button(page, 'JSONL')));
  assert.deepEqual(
    exported.map((one) => [one.id, one.unknown_field, one.labels]),
    [['100-500', 7, record.labels]],
  );
  await page.getByLabel('Filter').fill('no such thing');
  await page.getByText('None of the 10,000 requests').waitFor();
  await page.getByLabel('Filter').fill('');
  await button(page, 'Close files').click();
});

test('two files are summarised with their warnings, and compared with their caveats', async () => {
  const salted = { ...record, salt_source: 'app' };
  const slower = copies(salted, 10, 800, { prompt_hash: 'f'.repeat(64) });
  await openLogs(page, logFile('before.jsonl', copies(salted, 10, 400)), logFile('after.jsonl', slower));
  await show('Distributions');
  const spread = await page.locator('.spread', { hasText: 'before.jsonl' }).textContent();
  assert.match(spread, /n = 9 of 10 requests, 1 failed.*p50404 ms.*Too few samples for a stable .*p95/);
  await show('Compare');
  const row = await page.getByRole('row', { name: 'First visible text' }).locator('td').allTextContents();
  assert.deepEqual(row.slice(0, 3), ['404 ms', '804 ms', '1.99']);
  assert.match(row.at(-1), /^worse (99% longer|2 times as long)/);
  assert.match(await page.locator('.caveats').textContent(), /prompt/i);
  await button(page, 'Close files').click();
});

test("a file's text stays text, and its wild numbers break nothing", async () => {
  const said = { evidence: HOSTILE, advice: `\`${HOSTILE}\`` };
  const findings = [{ kind: HOSTILE, where: HOSTILE, basis: 'inferred', cost_ms: -1, ...said }];
  const timeline = {
    arrival: [
      [1e308, 4e9],
      [-5, 0],
    ],
    visible: [],
  };
  const labels = { [HOSTILE]: HOSTILE };
  const wild = { model: HOSTILE, endpoint: HOSTILE, error: HOSTILE, labels, findings, timeline };
  await openLogs(page, logFile(`${HOSTILE}.jsonl`, copies(record, 2, 1, wild)));
  for (const view of ['Compare', 'Distributions', 'Requests']) {
    await show(view);
    assert.equal(await page.locator('main :is(img, script)').count(), 0);
  }
  assert.equal(await page.locator('.finding .fix code').textContent(), HOSTILE);
  await page.getByRole('link', { name: 'Replay' }).click();
  await page.getByRole('heading', { name: 'As recorded' }).waitFor();
  assert.equal(await page.evaluate(() => globalThis.ran), undefined);
});

test('a row gives the same wait as its headline, and the detail opens with the outcome and has the new fields', async () => {
  await visit(page, '#/log');
  await button(page, 'Close files').click();
  assert.deepEqual(await firstVisible(), [await page.locator('.headline strong').textContent()]);
  assert.match(await page.locator('.intro').textContent(), /latest 1,000 records/);

  const added = {
    page: '/help',
    trace: { trace_id: 'ab'.repeat(16), span_id: 'cd'.repeat(8) },
    server_timing: { db: 53 },
  };
  for (const outcome of ['truncated', 'aborted']) {
    await openLogs(
      page,
      logFile('one.jsonl', copies(record, 1, 7, { outcome, delivery: 'smooth', findings: [], ...added })),
    );
    assert.match(await page.locator('.readout > :first-child').textContent(), new RegExp(`^${outcome} .*HTTP 200`));
    const detail = await page.locator('.detail').textContent();
    assert.match(detail, /Record 7-0.*trace_id(ab){16}page\/help.*found_byformat.*server_timingdb 53 ms/s);
    assert.doesNotMatch(detail, /flowed smoothly/i);
    await button(page, 'Close files').click();
  }
});

test('a filter means what it says, Started sorts by time, and Back keeps both', async () => {
  const fine = { delivery: 'smooth', findings: [], status: 200, outcome: 'complete' };
  await openLogs(
    page,
    logFile('mixed.jsonl', [
      { ...record, ...fine, id: 'a429', model: 'third', started_at: '2026-01-01 09:00:00' },
      {
        ...record,
        ...fine,
        id: 'b',
        model: 'first',
        started_at: '2026-01-01T12:00:00+05:00',
        outcome: 'error',
        status: 429,
      },
      {
        ...record,
        ...fine,
        id: 'c',
        model: 'second',
        started_at: '2026-01-01T08:00:00Z',
        outcome: 'truncated',
        labels: { build: '12' },
      },
      { ...record, ...fine, id: 'd', model: 'fourth', started_at: '2026-01-01T05:00:00-05:00', labels: { build: '1' } },
    ]),
  );
  const models = () => page.locator('tbody td:nth-child(7)').allTextContents();
  await button(page, 'Started').click();
  assert.deepEqual(await models(), ['first', 'second', 'third', 'fourth']);
  for (const [filter, found] of [
    ['429', ['first']],
    ['build=1', ['fourth']],
    ['trunc', ['second']],
    ['smooth', ['third', 'fourth']],
  ]) {
    await page.getByLabel('Filter').fill(filter);
    assert.deepEqual(await models(), found, filter);
  }
  await page.getByRole('link', { name: 'Replay' }).click();
  await page.getByRole('heading', { name: 'As recorded' }).waitFor();
  await page.goBack();
  assert.equal(await page.getByLabel('Filter').inputValue(), 'smooth');
  assert.deepEqual(await models(), ['third', 'fourth']);
  await button(page, 'Close files').click();
});

test("tabs show each other's records, and Clear log counts what will go", async () => {
  const context = await browser.newContext();
  const [first, second] = [
    await openSite(context, `${page.url().split('#')[0]}#/log`),
    await openSite(context, `${page.url().split('#')[0]}#/chat?delay=0&rate=200&tokens=20`),
  ];
  for (let count = 0; count < 3; count++) await ask(second);
  await first.getByText('1–3 of 3').waitFor();
  const question = first.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.message()));
  await button(first, 'Clear log').click();
  assert.match(await question, /the 3 records/);
  await visit(second, '#/log');
  await second.getByText('Nothing is measured yet').waitFor();
  await Promise.all([first, second].map(closeSite));
  await context.close();
});

test('Clear log asks first', async () => {
  await visit(page, '#/log');
  page.once('dialog', (dialog) => dialog.dismiss());
  await button(page, 'Clear log').click();
  assert.equal(await range(), '1–1 of 1');
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Clear log').click();
  await page.getByText('Nothing is measured yet').waitFor();
});
