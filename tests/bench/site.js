// The demo site: how true its lanes run, and how quick its log is at 10,000 rows.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launchChromium } from '../support/browser.js';
import { ROOT, startServer } from '../support/server.js';
import { copies, logFile, openLogs } from '../support/site-log.js';
import { ask, button, openSite, recordsOf, visit } from '../support/site.js';

const TOLERANCE = 0.03;
/** The kit takes the first token's share from its length, which at 100 tokens errs by under 1%. */
const LANES = [
  { rate: 5, tokens: 100 },
  { rate: 50, tokens: 300 },
  { rate: 500, tokens: 3000 },
];

const [browser, server] = await Promise.all([launchChromium(), startServer()]);
const page = await openSite(browser, `${server.origin}/dist/site/index.html`, { tokenizer: true });

const rows = [];
for (const { rate, tokens } of LANES) {
  await visit(page, `#/feel?lane=${rate},200&lane=${rate},400&tokens=${tokens}`);
  for (const record of await recordsOf(page, 2, () => button(page, 'Start').click())) {
    const { decode_tps, normalized_tps, visible_tps } = record;
    const rates = { decode_tps, normalized_tps, visible_tps };
    const error = Math.max(...Object.values(rates).map((measured) => Math.abs(measured / rate - 1)));
    rows.push({ set: rate, ...rates, 'worst, %': +(error * 100).toFixed(2), met: error <= TOLERANCE });
  }
}
console.log(`Lanes, two at a time. Target: within ${TOLERANCE * 100}% of the rate that was set.`);
console.table(rows);
if (rows.some((row) => !row.met)) process.exitCode = 1;

await visit(page, '#/chat?delay=0');
const file = logFile('large.jsonl', copies(await ask(page), 10_000, 100));
const folder = mkdtempSync(join(tmpdir(), 'streamgauge-'));
writeFileSync(join(folder, file.name), file.buffer);
await visit(page, '#/log');
await page.evaluate(() => {
  globalThis.longest = 0;
  const note = (tasks) =>
    (globalThis.longest = Math.max(globalThis.longest, ...tasks.getEntries().map(({ duration }) => duration)));
  new PerformanceObserver(note).observe({ type: 'longtask' });
});
const opening = performance.now();
await openLogs(page, join(folder, file.name));
console.log(`Log of 10,000 records, ${(file.buffer.length / 1e6).toFixed(0)} MB. From action to painted frame:`);
const times = {
  open: Math.round(performance.now() - opening),
  'longest task in opening': await page.evaluate(() => globalThis.longest),
};
for (const [name, control, value] of [
  ['sort', button(page, 'First visible')],
  ['next page', button(page, 'Next')],
  ['filter', page.getByLabel('Filter'), 'complete'],
  ['distributions', page.getByRole('radio', { name: 'Distributions' })],
]) {
  times[name] = await control.evaluate(async (element, text) => {
    const start = performance.now();
    if (text) Object.assign(element, { value: text }).dispatchEvent(new Event('input', { bubbles: true }));
    else element.click();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return Math.round(performance.now() - start);
  }, value);
}
console.table(Object.entries(times).map(([action, ms]) => ({ action, ms })));

const kilobytes = (path) => +(gzipSync(readFileSync(join(ROOT, 'dist', path))).length / 1000).toFixed(1);
const scripts = ['site/site.js', 'site/lane.js', 'npm/overlay.js'];
console.table(scripts.map((path) => ({ path, 'gzip, kB': kilobytes(path) })));

rmSync(folder, { recursive: true });
server.close();
await browser.close();
