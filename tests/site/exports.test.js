// The log view's exports, in the programs that they are meant for.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { sampleRecords, scratchFolder } from '../support/logs.js';
import { startServer } from '../support/server.js';
import { logFile, openLogs } from '../support/site-log.js';
import { ask, button, closeSite, openSite, parseLines, saved, visit } from '../support/site.js';
import { assertWithin } from '../support/suite.js';

let browser, server, page, records;
before(async () => {
  [browser, server] = await Promise.all([launchChromium(), startServer()]);
  page = await openSite(
    browser,
    `${server.origin}/dist/site/index.html#/chat?tokens=60&reasoning=10&buffer=whole-body`,
  );
  const labels = { équipe: 'Zürich; "Süd", 東京', build: '007' };
  records = [{ ...(await ask(page)), model: 'modèle-α', labels }, ...sampleRecords()];
  await visit(page, '#/log');
  await openLogs(page, logFile('log.jsonl', records));
});
after(() => closeSite(page).finally(() => (server.close(), browser.close())));

test("the trace opens in Perfetto's own trace processor, with no event dropped", async () => {
  const path = join(scratchFolder(), 'trace.json');
  writeFileSync(path, await saved(page, button(page, 'Perfetto')));
  const viewer = await browser.newPage({ serviceWorkers: 'block' });
  // Every request is answered from the disk or refused, since the viewer also looks for servers of its own.
  await viewer.context().route('**', (route) => {
    const { origin, pathname } = new URL(route.request().url());
    const file = join(process.env.PERFETTO_UI, pathname);
    return origin === server.origin && existsSync(file) ? route.fulfill({ path: file }) : route.abort();
  });
  await viewer.context().routeWebSocket(/./, (socket) => socket.close());
  await viewer.goto(`${server.origin}/index.html`);
  await viewer.locator('input.trace_file').setInputFiles(path);
  await viewer.waitForFunction(() => globalThis.app?.trace, null, { timeout: 120_000 });
  const column = (sql) =>
    viewer.evaluate(async (query) => {
      const result = await globalThis.app.trace.engine.query(query);
      const values = [];
      for (const row = result.iter({}); row.valid(); row.next()) values.push(String(row.get(result.columns()[0])));
      return values;
    }, sql);

  assert.deepEqual(await column("select name from stats where severity != 'info' and value > 0"), []);
  assert.deepEqual(await column("select count(*) from slice where name = 'request'"), [String(records.length)]);
  const [waited] = await column(
    'select dur from thread_track join slice on track_id = thread_track.id join thread using (utid) join process using (upid) ' +
      "where process.name like 'modèle-α%' and slice.name = 'waiting for the first text'",
  );
  assertWithin(waited / 1e6 - records[0].first_visible_ms, -0.01, 0.01);
  await viewer.close();
});

test('a CSV with accents comes back whole from LibreOffice', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'log.csv'), await saved(page, button(page, 'CSV')));
  const convert = (...args) =>
    execFileSync('soffice', [`-env:UserInstallation=file://${folder}/profile`, '--headless', ...args], {
      cwd: folder,
      stdio: 'pipe',
    });
  // The options are the separator, the quote and the encoding: 76 is UTF-8, and 1 is Windows-1252.
  convert('--infilter=CSV:44,34,76', '--convert-to', 'xlsx', 'log.csv');
  const savedAs = (name, options) => {
    convert('--convert-to', `csv:Text - txt - csv (StarCalc):${options}`, '--outdir', name, 'log.xlsx');
    return join(folder, name, 'log.csv');
  };
  const expected = parseLines(await saved(page, button(page, 'JSONL'))).map(
    ({ id, model, labels, first_visible_ms }) => ({ id, model, labels, first_visible_ms }),
  );
  for (const [name, options] of [
    ['commas', '44,34,76'],
    ['semicolons', '59,34,76'],
  ]) {
    await button(page, 'Close files').click();
    await openLogs(page, savedAs(name, options));
    const back = parseLines(await saved(page, button(page, 'JSONL')));
    assert.deepEqual(
      back.map(({ id, model, labels, first_visible_ms }) => ({ id, model, labels, first_visible_ms })),
      expected,
      name,
    );
  }
  await openLogs(page, savedAs('western', '59,34,1'));
  assert.match(await page.getByRole('alert').textContent(), /not UTF-8/);
});
