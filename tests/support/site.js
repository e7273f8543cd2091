// Drives the demo site in Chromium.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

/**
 * Opens a page in a context of its own. `page.faults` collects uncaught errors.
 * Without `tokenizer` its script fails to load, which saves a second.
 */
export async function openSite(browser, url, { tokenizer = false, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.faults = [];
  page.on('pageerror', (error) => page.faults.push(error.stack ?? error.message));
  if (!tokenizer) await page.route('**/streamgauge-tokenizer.js', (route) => route.abort());
  await page.goto(url);
  return page;
}

export async function closeSite(page) {
  await page.close();
  assert.deepEqual(page.faults, []);
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/** Changes the route without loading the site again. */
export const visit = (page, hash) =>
  page.evaluate(async (to) => {
    if (location.hash === to) return;
    location.hash = to;
    await new Promise((resolve) => addEventListener('hashchange', () => setTimeout(resolve), { once: true }));
  }, hash);

/** Runs `act`, and returns the next `count` records of the page's gauge. */
export async function recordsOf(page, count, act) {
  await page.waitForFunction(() => globalThis[Symbol.for('streamgauge')]);
  const waiting = await page.evaluateHandle((wanted) => {
    const records = [];
    const all = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${records.length} of ${wanted} records came`)), 60_000);
      const stop = globalThis[Symbol.for('streamgauge')].onRecord((record) => {
        if (records.push(record) === wanted) resolve(stop());
      });
    });
    return { records, all };
  }, count);
  await act();
  return waiting.evaluate(({ records, all }) => all.then(() => records));
}

/** Sends a message in the chat and returns its record. */
export async function ask(page, prompt = 'Hello') {
  await page.getByLabel('Message').fill(prompt);
  return (await recordsOf(page, 1, () => button(page, 'Send').click()))[0];
}

/** The badge of the chat's latest answer. */
export const lastVerdict = (page) => page.locator('.reply .badge').last().textContent();

/** A figure such as "1.20 s" in milliseconds. */
export const millisecondsOf = (text) => parseFloat(text.replace(/^[≤≥] /, '')) * (text.endsWith(' ms') ? 1 : 1000);

/** The milliseconds of each stage of the wait that is drawn, by its name. */
export async function stagesOf(scope) {
  const [names, figures] = await Promise.all(
    ['span', 'b'].map((tag) => scope.locator(`.stages li ${tag}`).allTextContents()),
  );
  return Object.fromEntries(names.map((name, index) => [name, millisecondsOf(figures[index])]));
}

/** The text of the file that a click saves. */
export async function saved(page, control) {
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return readFile(await download.path(), 'utf8');
}

export const parseLines = (jsonl) =>
  jsonl
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** What axe finds at WCAG 2.2 AA, as one line for each element. */
export async function violations(page) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) {
    await page.evaluate(await readFile(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  }
  return page.evaluate(async () => {
    const runOnly = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
    const found = (await axe.run({ runOnly, resultTypes: ['violations'] })).violations;
    return found.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`));
  });
}

/** Markup that runs or loads something if it is ever read as HTML. */
export const HOSTILE = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
