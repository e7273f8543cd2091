import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { getEncoding } from 'js-tiktoken';
import { launchHeadlessShell } from '../support/browser.js';
import { makeRecords } from '../support/logs.js';
import { snippet } from '../support/manual.js';
import { ROOT, startServer } from '../support/server.js';
import { logFile, openLogs } from '../support/site-log.js';
import {
  HOSTILE,
  ask,
  button,
  closeSite,
  openSite,
  parseLines,
  recordsOf,
  saved,
  violations,
  visit,
} from '../support/site.js';

const o200k = getEncoding('o200k_base');
const sampleText = (name) => readFileSync(join(ROOT, `www/site/src/feel/samples/${name}.txt`), 'utf8');
const firstTokens = (name, count) => o200k.decode(o200k.encode(sampleText(name)).slice(0, count));

let browser, server, site, page;
before(async () => {
  [browser, server] = await Promise.all([launchHeadlessShell(), startServer()]);
  site = `${server.origin}/dist/site/index.html`;
  page = await openSite(browser, site, { tokenizer: true });
});
after(() => closeSite(page).finally(() => (server.close(), browser.close())));

const texts = () => page.locator('.lane-text').allTextContents();
const run = (lanes) => recordsOf(page, lanes, () => button(page, 'Start').click());

/** A calculator's result after a field is typed in key by key, and not entered. */
async function typed(name, field, value) {
  const card = page.getByRole('region', { name });
  await card.getByRole('spinbutton', { name: field }).selectText();
  await page.keyboard.type(value);
  assert.equal(await card.getByRole('spinbutton', { name: field }).inputValue(), value);
  return card.locator('output').textContent();
}

test('lanes race real tokens, and each shows its own measurement', async () => {
  await visit(page, '#/feel?lane=60,0&lane=100,200,50&tokens=60&text=code');
  const records = await run(2);
  assert.deepEqual(await texts(), Array(2).fill(firstTokens('code', 60)));
  for (const [index, [rate, first]] of [
    [60, 0],
    [100, 700],
  ].entries()) {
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
  assert.equal(await page.locator('.extras', { hasText: '<streamgauge-lane' }).count(), 0);
  const [recorded, even] = (await run(2)).sort((a, b) => a.labels.ticket - b.labels.ticket);
  assert.ok(recorded.first_answer_ms >= original.first_visible_ms);
  assert.ok(recorded.arrival.updates <= original.render.updates && original.render.updates < even.arrival.updates);
});

test('a lane that is restarted on its first word is measured', async () => {
  await visit(page, '#/feel?lane=2,0&lane=2,0&tokens=10');
  const restart = await button(page, 'Restart').elementHandle();
  const records = await recordsOf(page, 4, async () => {
    await button(page, 'Start').click();
    const restartAtText = (it) => /\w/.test(document.querySelector('.lane-text').textContent) && (it.click(), true);
    await page.waitForFunction(restartAtText, restart);
  });
  const firstWordWasSeen = ({ timeline }) => timeline.visible[0]?.[1] === timeline.arrival[0][1];
  assert.deepEqual(records.filter(({ outcome }) => outcome === 'complete').map(firstWordWasSeen), [true, true]);
});

test('a replay of 16,000 tokens keeps their rate', async () => {
  const visible = [
    [100, 4],
    [20_100, 64_000],
  ];
  await visit(page, '#/log');
  await openLogs(
    page,
    logFile(
      'long.jsonl',
      makeRecords(1, () => ({ answer_tokens: 16_000, timeline: { visible } })),
    ),
  );
  await page.getByRole('link', { name: 'Replay' }).click();
  await page.getByRole('row', { name: 'Tokens/s' }).first().getByText('800').waitFor();
  await visit(page, '#/log');
  await button(page, 'Close files').click();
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

test('the calculators take any amount as it is typed, and refuse what is none', async () => {
  await visit(page, '#/feel?tokens=20');
  assert.match(await typed('Wait calculator', 'Hidden reasoning', '32000'), /^11\.0 min/);
  assert.match(await typed('Wait calculator', 'Rate', '0.5'), /^18\.3 h/);
  assert.match(await typed('Wait calculator', 'Rate', '0'), /^– /);
  await page.getByText('Enter a number, above 0.').waitFor();
  assert.match(await typed('Hardware ceiling', 'Active weights', '671'), /^1\.50 /);
  assert.match(await typed('Hardware ceiling', 'Active weights', '0.01'), /^100,800 /);
  assert.ok(await button(page, 'Race these rates').isDisabled());
});

test('rates under one token a second are raced as they are, in the chosen text', async () => {
  await visit(page, '#/feel?text=german');
  await typed('Hardware ceiling', 'Memory bandwidth', '50');
  await typed('Hardware ceiling', 'Active weights', '70');
  await button(page, 'Race these rates').click();
  await button(page, 'Pause').waitFor();
  assert.deepEqual(await page.locator('.lane h2 strong').allTextContents(), ['0.36', '0.54', '0.71']);
  assert.deepEqual(await page.locator('.lane tbody tr:first-child td:nth-child(2)').allTextContents(), [
    '0.36',
    '0.54',
    '0.71',
  ]);
  await page.reload();
  assert.deepEqual(
    [await page.locator('.lane h2 strong').first().textContent(), page.url().split('&').at(-1)],
    ['0.36', 'text=german'],
  );
});

test('lanes are emptied by another preset, or another number of lanes', async () => {
  await visit(page, '#/feel?lane=300&lane=300&lane=300&tokens=100');
  for (const change of ['Add a lane', 'Remove Lane 2']) {
    await run(await page.locator('.lane').count());
    await button(page, change).click();
    assert.deepEqual([...new Set(await texts())], ['']);
    await page.locator('.lane-text:focus').waitFor();
  }
  await run(3);
  for (const name of ['Late start', 'Restart']) {
    await button(page, name).click();
    await page
      .locator('.lane-text', { hasText: firstTokens('prose', 3) })
      .first()
      .waitFor();
    const [early, late] = await texts();
    assert.ok(sampleText('prose').startsWith(early));
    assert.equal(late, '');
  }
});

test('Space pauses after a click on a preset or Restart, and presses a button that Tab has reached', async () => {
  await visit(page, '#/feel');
  for (const name of ['Buffered', 'Restart']) {
    await button(page, name).click();
    await button(page, 'Pause').waitFor();
    await page.keyboard.press('Space');
    await button(page, 'Resume').waitFor();
  }
  await button(page, 'Buffered').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await page.getByRole('button', { name: 'Hidden reasoning', pressed: true }).waitFor();
});

test('no race enters the log, not even one that is resumed', async () => {
  const own = await openSite(browser, `${site}#/chat?delay=0&rate=200&tokens=30`, { tokenizer: true });
  const { id } = await ask(own);
  await visit(own, '#/feel?lane=20&lane=25&tokens=100');
  const races = await recordsOf(own, 4, async () => {
    for (const name of ['Start', 'Restart']) {
      await button(own, name).click();
      // A race is measured only once its lanes have been painted empty, so one that ends sooner has no record.
      await own.locator('.lane-text', { hasText: /\S/ }).nth(1).waitFor();
    }
    for (const name of ['Pause', 'Resume']) await button(own, name).click();
    await button(own, 'Run again').waitFor();
  });
  assert.deepEqual(
    races.map(({ outcome }) => outcome),
    Array(4).fill('aborted'),
  );
  await own.reload();
  await visit(own, '#/log');
  assert.deepEqual(
    parseLines(await saved(own, button(own, 'JSONL'))).map((record) => record.id),
    [id],
  );
  await closeSite(own);
});

test('captions tell of what is on screen', async () => {
  const lesson = page.locator('.lesson');
  await visit(page, '#/feel?replay=nope');
  assert.match(await page.getByRole('alert').textContent(), /not a replay/);
  await lesson.filter({ hasText: 'Once text outruns' }).waitFor();

  await button(page, 'Early or fast').click();
  assert.match(await lesson.textContent(), /finishes first/);
  await page.getByRole('spinbutton', { name: 'Length' }).fill('50');
  await page.keyboard.press('Enter');
  assert.match(await lesson.textContent(), /^Your own race/);
});

test('a reader who is left behind stays in view, and figures keep apart on a phone', async () => {
  await page.setViewportSize({ width: 360, height: 800 });
  await visit(page, '#/feel?lane=1000,1000&lane=3000,1000&tokens=800');
  await run(2);
  const lane = page.locator('.lane').first();
  const [marker, box] = await Promise.all(['.marker', '.lane-text'].map((part) => lane.locator(part).boundingBox()));
  assert.ok(marker.y >= box.y - 1 && marker.y < box.y + box.height, `${marker.y} for ${box.y}`);
  const gaps = await lane.locator('tr').evaluateAll((rows) =>
    rows.flatMap((row) => {
      const boxes = [...row.cells]
        .filter((cell) => cell.textContent)
        .map((cell) => {
          const range = new Range();
          range.selectNodeContents(cell);
          return range.getBoundingClientRect();
        });
      return boxes.slice(1).map((one, index) => one.left - boxes[index].right);
    }),
  );
  assert.ok(Math.min(...gaps) >= 4, `${gaps}`);
  await page.setViewportSize({ width: 1400, height: 900 });
});

test('without its tokenizer the view says why it cannot start, and tries again', async () => {
  const offline = await openSite(browser, `${site}#/feel`);
  assert.match(await offline.getByRole('alert').textContent(), /tokenizer did not load/);
  assert.ok(await button(offline, 'Start').isDisabled());
  await offline.unrouteAll();
  await button(offline, 'Try again').click();
  await button(offline, 'Start').click();
  assert.equal(await offline.getByRole('alert').count(), 0);
  await closeSite(offline);
});

test("the custom element is readable under a small rem, keeps a text's breaks, and shows that it is loading", async () => {
  const blog = await openSite(browser, 'about:blank', { tokenizer: true });
  const held = new Promise((resolve) => blog.route('**/site.js', resolve));
  await blog.goto(
    server.page(
      `
    <style>html { font-size: 62.5% }</style><script src="/dist/site/lane.js" defer></script>
    <streamgauge-lane rate="500" tokens="12" autoplay>Hello world.</streamgauge-lane>
    <streamgauge-lane rate="500" autoplay>
      One<br>two<br>
      three
        four
    </streamgauge-lane>`,
      { kit: false },
    ),
    { waitUntil: 'domcontentloaded' },
  );
  await blog.getByText('Loading…').first().waitFor();
  await (await held).continue();
  await button(blog, 'Run again').nth(1).waitFor();
  assert.deepEqual(await blog.locator('.lane-text').allTextContents(), [
    Array(4).fill('Hello world.').join(' '),
    'One\ntwo\nthree\n  four',
  ]);
  const sizes = await blog
    .locator('.lane-text, .waited, button')
    .evaluateAll((all) => all.map((one) => parseFloat(getComputedStyle(one).fontSize)));
  assert.ok(Math.min(...sizes) >= 12, `${sizes}`);
  assert.equal(await blog.getByText('Loading…').count(), 0);
  await closeSite(blog);
});

test("the custom element plays in another origin's page, and leaves that page's fetch alone", async (t) => {
  const blogs = await startServer();
  t.after(() => blogs.close());
  const blog = await openSite(
    browser,
    blogs.page(
      `
    <script>window.own = fetch</script>
    ${snippet('docs/demo.md', 'Show a token rate in your own page', 'html', { 'src="/': `src="${server.origin}/dist/` })}
    <streamgauge-lane rate="500" autoplay>${HOSTILE.replaceAll('<', '&lt;')}</streamgauge-lane>
    <streamgauge-lane rate="fast"></streamgauge-lane>`,
      { kit: false },
    ),
    { tokenizer: true },
  );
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

test('the custom element fills its place in a flex row, and follows a page that turns dark', async () => {
  const html = `<style>@media (prefers-color-scheme: dark) { body { background: #111; color: oklch(0.9 0 0) } }</style>
    <script src="/dist/site/lane.js" defer></script>
    <div style="display: flex; width: 800px">${'<streamgauge-lane rate="30"></streamgauge-lane>'.repeat(2)}</div>`;
  const blog = await openSite(browser, server.page(html, { kit: false }), { tokenizer: true });
  const card = blog.locator('.card').first();
  await button(card, 'Start').waitFor();
  assert.equal((await card.boundingBox()).width, 400);
  const hasBackground = ([element, colour]) => getComputedStyle(element).backgroundColor === colour;
  for (const [colorScheme, colour] of [
    ['dark', 'rgb(23, 28, 38)'],
    ['light', 'rgb(255, 255, 255)'],
  ]) {
    await blog.emulateMedia({ colorScheme });
    await blog.waitForFunction(hasBackground, [await card.elementHandle(), colour]);
  }
  await closeSite(blog);
});
