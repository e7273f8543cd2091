// A log near the size that the log view holds.

import assert from 'node:assert/strict';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { scratchFolder, toJsonl } from '../support/logs.js';
import { startServer } from '../support/server.js';
import { copies, openLogs } from '../support/site-log.js';
import { ask, closeSite, openSite, visit } from '../support/site.js';

const BYTES = 240e6;
const BATCH = 100;

test('a 240 MB log opens in short tasks, with progress, and one more is refused', async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), startServer()]);
  t.after(() => (server.close(), browser.close()));
  const page = await openSite(browser, `${server.origin}/dist/site/index.html#/chat?delay=0`);
  const [record, path] = [await ask(page), join(scratchFolder(), 'large.jsonl')];
  let count = 0;
  do appendFileSync(path, toJsonl(copies(record, BATCH, (count += BATCH))));
  while (statSync(path).size < BYTES);

  await visit(page, '#/log');
  const seen = await page.evaluateHandle(() => {
    const noted = { longest: 0, shares: new Set() };
    const note = (tasks) =>
      (noted.longest = Math.max(noted.longest, ...tasks.getEntries().map(({ duration }) => duration)));
    new PerformanceObserver(note).observe({ type: 'longtask' });
    setInterval(() => noted.shares.add(document.querySelector('progress')?.value), 50);
    return noted;
  });
  const start = performance.now();
  await openLogs(page, path);
  const took = performance.now() - start;
  assert.equal(await page.locator('.pager [role=status]').textContent(), `1–20 of ${count.toLocaleString('en')}`);
  const [longest, steps] = await seen.evaluate((noted) => [noted.longest, noted.shares.size]);
  t.diagnostic(`${count} records in ${Math.round(took)} ms; the longest task took ${longest} ms`);
  assert.ok(steps >= 10 && longest < took / 5, `${steps} steps, and ${longest} of ${took} ms in one task`);

  await openLogs(page, path);
  assert.match(await page.getByRole('alert').textContent(), /holds up to 250 MB/);
  await closeSite(page);
});
