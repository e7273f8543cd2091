import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchHeadlessShell } from '../support/browser.js';
import { makeRecords } from '../support/logs.js';
import { snippet } from '../support/manual.js';
import { startServer } from '../support/server.js';
import { HOSTILE, button, closeSite, openSite, parseLines, recordsOf, saved, violations } from '../support/site.js';
import { chatStream, words } from '../support/streams.js';

const OVERLAY = snippet('docs/measure.md', 'Measure while you develop', 'html', { 'src="/': 'src="/dist/' });
const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'";

let browser, server;
before(async () => ([browser, server] = await Promise.all([launchHeadlessShell(), startServer()])));
after(() => (server.close(), browser.close()));

const value = (page, name) => page.locator('streamgauge-overlay dl div', { hasText: name }).locator('dd');

/** A small app. Its client is the fetch that the page had when its own scripts began. */
const chat = (page, script) =>
  page.evaluate(async (url) => {
    const body = JSON.stringify({ model: 'm', stream: true, messages: [{ role: 'user', content: 'Hi' }] });
    const response = await globalThis.client(url, { method: 'POST', body });
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      for (const [, piece] of text.matchAll(/"content":"(.*?)"/g)) document.querySelector('main').append(piece);
    }
  }, server.stream(script).url);

test('one script tag measures a page with a strict policy, live, and saves the log', async () => {
  const app = server.route((_, response) => response.end('client = fetch.bind(window)'));
  const html = `${OVERLAY}<script src="${app}"></script><main></main>`;
  const headers = { 'content-security-policy': STRICT };
  const page = await openSite(browser, server.page(html, { kit: false, headers }));
  assert.ok(await button(page, 'JSONL').isDisabled());
  assert.equal(await page.locator('streamgauge-overlay').evaluate((host) => getComputedStyle(host).position), 'fixed');

  const [record] = await recordsOf(page, 1, () =>
    Promise.all([
      chat(page, chatStream(words(60), { gap: 30 })),
      page.locator('[data-tone]', { hasText: 'streaming' }).waitFor(),
    ]),
  );
  assert.equal(record.visibility, 'seen');
  assert.equal(await value(page, 'Decode rate').textContent(), `${record.decode_tps.toFixed(1)} tokens/s`);
  assert.match(await value(page, 'First visible').textContent(), /^[\d.]+ m?s$/);
  assert.match(await page.locator('streamgauge-overlay p').textContent(), /^The wait from Enter was not measured/);
  assert.deepEqual(parseLines(await saved(page, button(page, 'JSONL'))), [record]);
  assert.ok((await saved(page, button(page, 'CSV'))).includes(record.id));
  assert.deepEqual(await violations(page), []);

  const steps = [[0, JSON.stringify({ error: { message: HOSTILE, type: 'server_error' } })]];
  await recordsOf(page, 1, () => chat(page, { status: 500, type: 'application/json', steps }));
  assert.match(await page.locator('streamgauge-overlay p').textContent(), /HTTP 500.*\(server_error\)/);
  await closeSite(page);
});

test("the panel leads with the wait from the user's action", async () => {
  const page = await openSite(
    browser,
    server.page(`${OVERLAY}<input aria-label="Prompt"><main></main>`, { kit: false }),
  );
  await page.evaluate(() => void (globalThis.client = fetch.bind(window)));
  await page.getByRole('textbox').fill('Hi');
  await page.keyboard.press('Enter');
  const [record] = await recordsOf(page, 1, () => chat(page, chatStream(words(20), { gap: 20 })));
  const first = page.locator('streamgauge-overlay dl div').first();
  const [, shown, unit] = /^Wait from Enter([\d.]+) (m?s)$/.exec(await first.textContent());
  const [ms, rounding] = unit === 's' ? [shown * 1000, 5.1] : [Number(shown), 0.6];
  assert.ok(Math.abs(ms - record.input_delay_ms - record.first_visible_ms) <= rounding, `${ms} ms`);
  await closeSite(page);
});

for (const [how, html, load] of [
  ['after the kit', OVERLAY, () => {}],
  ['as a module', '', async () => void Object.assign(streamgauge, await import('/dist/npm/overlay.js'))],
]) {
  test(`${how} it waits to be shown, is never the answer, and can be removed`, async () => {
    const page = await openSite(browser, server.page(html));
    await page.evaluate(load);
    assert.equal(await page.locator('streamgauge-overlay').count(), 0);
    await page.evaluate(() => void (globalThis.remove = streamgauge.showOverlay(streamgauge.install())));

    // The panel prints the model's name, so an answer equal to it appears there and nowhere else.
    const model = 'A name that is also the whole of the answer';
    const [record] = await recordsOf(page, 1, () =>
      page.evaluate(async (name) => {
        await streamgauge.install().ready;
        const answer = streamgauge.install().begin({ model: name });
        answer.push({ answer: name });
        setTimeout(() => answer.end(), 400);
      }, model),
    );
    assert.equal(await page.locator('streamgauge-overlay footer span').textContent(), model);
    assert.equal(record.visibility, 'not-found');
    assert.equal(await value(page, 'First visible').textContent(), 'not-found');

    await page.evaluate(() => globalThis.remove());
    assert.equal(await page.locator('streamgauge-overlay').count(), 0);
    await closeSite(page);
  });
}

/** Shows the panel on a gauge that only hands it these records. */
async function showing(...records) {
  const page = await openSite(
    browser,
    server.page('<button style="position: fixed; right: 40px; bottom: 40px">Send</button>'),
  );
  await page.evaluate(async (all) => {
    const { showOverlay } = await import('/dist/npm/overlay.js');
    showOverlay({ onProgress: () => {}, onRecord: () => {}, ready: Promise.resolve(true), records: () => all });
  }, records);
  return page;
}

test('the panel prints the one verdict, which is green only if nothing was wrong', async () => {
  const turn = { id: 'turn', number: 1, first_text_ms: 1100 };
  const late = { ...turn, step: 2, answer_ms: 9000, longest_silence_ms: 7800 };
  for (const [edits, tone, word, sentence] of [
    [[{}], 'good', 'smooth', /then flowed smoothly/],
    [[{ finish_reason: 'content_filter' }], 'warn', 'filtered', /refused or filtered/],
    [[{ outcome: 'truncated' }], 'bad', 'truncated', /before the answer's end. Fix: /],
    [[{ outcome: 'aborted' }], 'plain', 'aborted', /was stopped/],
    [[{ visibility: 'not-found', first_visible_ms: null }], 'plain', 'not seen', /not found on screen/],
    [[{ turn: { ...turn, step: 1 } }, { turn: late }], 'warn', 'slow', /after 1.10 s, but .* 9.00 s, .* 7.80 s/],
  ]) {
    const page = await showing(...makeRecords(edits.length, (index) => edits[index]));
    assert.equal(await page.locator(`[data-tone=${tone}]`).textContent(), word);
    assert.match(await page.locator('streamgauge-overlay p').textContent(), sentence);
    assert.equal(await value(page, 'Answer proper').isVisible(), edits.length > 1);
    await closeSite(page);
  }
});

test('the panel can be moved off a button, by the pointer or by keys', async () => {
  const page = await showing(...makeRecords(1));
  const [panel, handle] = [page.locator('streamgauge-overlay'), page.locator('streamgauge-overlay summary')];
  const before = await panel.boundingBox();
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(before.x - 200, before.y, { steps: 4 });
  await page.mouse.up();
  await button(page, 'Send').click({ timeout: 5000 });
  const dragged = await panel.boundingBox();
  assert.equal(dragged.height, before.height);
  await handle.press('ArrowLeft');
  assert.equal(Math.round(dragged.x - (await panel.boundingBox()).x), 40);
  await closeSite(page);
});
