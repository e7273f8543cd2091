import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { getEncoding } from 'js-tiktoken';
import { launchChromium } from '../support/browser.js';
import { ROOT, startServer } from '../support/server.js';
import { HOSTILE, ask, button, closeSite, openSite, recordsOf, violations, visit } from '../support/site.js';

const o200k = getEncoding('o200k_base');
const sampleText = (name) => readFileSync(join(ROOT, `www/site/src/feel/samples/${name}.txt`), 'utf8');
const firstTokens = (name, count) => o200k.decode(o200k.encode(sampleText(name)).slice(0, count));

let browser, server, site, page;
before(async () => {
  [browser, server] = await Promise.all([launchChromium(), startServer()]);
  site = `${server.origin}/dist/site/index.html`;
  page = await openSite(browser, site, { tokenizer: true });
});
after(() => closeSite(page).finally(() => (server.close(), browser.close())));

const texts = () => page.locator('.lane-text').allTextContents();
const run = (lanes) => recordsOf(page, lanes, () => button(page, 'Start').click());

test('lanes race real tokens, and each shows its own measurement', async () => {
  await visit(page, '#/feel?lane=60,0&lane=100,200,50&tokens=60&text=code');
  const records = await run(2);
  assert.deepEqual(await texts(), Array(2).fill(firstTokens('code', 60)));
  for (const [index, [rate, first]] of [[60, 0], [100, 700]].entries()) {
    const record = records.find(({ model }) => model === `lane at ${rate}/s`);
    assert.equal(record.answer_tokens, 60);
    assert.ok(record.first_answer_ms >= first && record.first_visible_ms >= record.first_answer_ms);
    const row = page.locator('.lane').nth(index).getByRole('row', { name: 'Tokens/s' });
    const [set, measured] = (await row.locator('td').allTextContents()).map(parseFloat);
    assert.equal(set, rate);
    assert.ok(Math.abs(measured - record.decode_tps) <= 0.5, `${measured} for ${record.decode_tps}`);
  }
  assert.equal(await page.locator('.marker').count(), 2);
});

test('keys start, pause and choose a preset, and the address follows the settings', async () => {
  await visit(page, '#/feel?lane=20,0&lane=30,0&tokens=500&text=japanese');
  await button(page, 'Start').click({ trial: true });
  await page.keyboard.press('Space');
  await page.locator('.lane-text', { hasText: '町がまだ' }).first().waitFor();
  await recordsOf(page, 2, () => page.keyboard.press('Space'));
  const paused = await texts();
  await page.waitForTimeout(200);
  assert.deepEqual(await texts(), paused);
  await button(page, 'Resume').click();
  await page.waitForFunction((was) => document.querySelector('.lane-text').textContent.length > was.length, paused[0]);
  assert.ok((await texts())[0].startsWith(paused[0]));

  await page.keyboard.press('2');
  await button(page, 'Add a lane').click();
  const rate = page.getByRole('region', { name: 'Lane 3' }).getByRole('spinbutton', { name: 'Rate' });
  await rate.fill('99999');
  await rate.press('Enter');
  await button(page, 'Remove Lane 1').click();
  await page.waitForURL(/#\/feel\?lane=80,4000,0,1,0&lane=3000,4000,0,1,0&tokens=300&text=japanese$/);
});

test("a replay keeps a request's lumps, where a constant rate has none", async () => {
  await visit(page, '#/chat?delay=0&rate=40&tokens=70&buffer=timer-flush');
  const original = await ask(page);
  await visit(page, '#/feel');
  await page.getByLabel('Replay').selectOption({ index: 1 });
  await page.waitForURL(new RegExp(`replay=${original.id}`));
  const [recorded, even] = (await run(2)).sort((a, b) => a.labels.ticket - b.labels.ticket);
  assert.ok(recorded.first_answer_ms >= original.first_visible_ms);
  assert.ok(recorded.arrival.updates <= original.render.updates && original.render.updates < even.arrival.updates);
});

test('the calculators follow their formulas', async () => {
  await visit(page, '#/feel');
  const result = async (name, field, value) => {
    const card = page.getByRole('region', { name });
    await card.getByRole('spinbutton', { name: field }).fill(value);
    await page.keyboard.press('Enter');
    return card.locator('output').textContent();
  };
  assert.match(await result('Wait calculator', 'Rate', '30'), /^33\.3 s/);
  assert.match(await result('Wait calculator', 'Hidden reasoning', '60'), /^35\.3 s.*after 2\.00 s/);
  assert.match(await result('Hardware ceiling', 'Memory bandwidth', '1792'), /^358 .* 179 to 269/);
});

test('without its tokenizer the view says why it cannot start', async () => {
  const offline = await openSite(browser, `${site}#/feel`);
  assert.match(await offline.getByRole('alert').textContent(), /tokenizer did not load/);
  assert.ok(await button(offline, 'Start').isDisabled());
  await closeSite(offline);
});

test("the custom element plays in another origin's page, and leaves that page's fetch alone", async (t) => {
  const blogs = await startServer();
  t.after(() => blogs.close());
  const blog = await openSite(browser, blogs.page(`
    <script>window.own = fetch</script><script src="${server.origin}/dist/site/lane.js" defer></script>
    <streamgauge-lane rate="300" tokens="30"></streamgauge-lane>
    <streamgauge-lane rate="500" autoplay>${HOSTILE.replaceAll('<', '&lt;')}</streamgauge-lane>
    <streamgauge-lane rate="fast"></streamgauge-lane>`, { kit: false }), { tokenizer: true });
  const [sample, own, bad] = await blog.locator('streamgauge-lane').all();
  await button(sample, 'Start').click();
  await Promise.all([sample, own].map((lane) => button(lane, 'Run again').waitFor()));
  assert.deepEqual(await blog.locator('.lane-text').allTextContents(), [firstTokens('prose', 30), HOSTILE]);
  assert.match(await bad.getByRole('alert').textContent(), /rate.*must be a number/);
  assert.deepEqual(await violations(blog), []);

  await bad.evaluate((lane) => lane.setAttribute('rate', '1'));
  await button(bad, 'Start').click();
  assert.equal(await bad.getByRole('alert').count(), 0);
  await bad.evaluate((lane) => lane.remove());
  await blog.waitForTimeout(150);
  assert.deepEqual(await blog.evaluate(() => [fetch === globalThis.own, globalThis.ran]), [true, undefined]);
  await closeSite(blog);
});
