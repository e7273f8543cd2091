import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchHeadlessShell } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { ROOT, startServer } from '../support/server.js';
import {
  HOSTILE,
  ask,
  button,
  closeSite,
  lastVerdict,
  millisecondsOf,
  openSite,
  parseLines,
  recordsOf,
  saved,
  stagesOf,
  visit,
} from '../support/site.js';
import { chatStream, paced, words } from '../support/streams.js';
import { assertFields, assertWithin } from '../support/suite.js';

const QUICK = 'delay=50&rate=100&tokens=60';
const kinds = (record) => record.findings.map((finding) => finding.kind);

let browser, server;
before(async () => ([browser, server] = await Promise.all([launchHeadlessShell(), startServer()])));
after(() => (server.close(), browser.close()));

describe('the chat with the simulated model, and no tokenizer', () => {
  let demo, page, panel;
  before(async () => {
    demo = await startDemo();
    page = await openSite(browser, `${demo.url}#/chat?${QUICK}`);
    panel = page.getByRole('region', { name: 'Measurements' });
  });
  after(() => demo.close().then(() => closeSite(page)));

  test('renders Markdown, shows what the kit measured, and saves it', async () => {
    const record = await ask(page, 'A private question');
    assert.equal(await page.locator('.answer strong').first().textContent(), 'three clocks');
    assert.match(await page.locator('.source').textContent(), /simulated/);
    assert.deepEqual([record.model, record.visibility, record.answer_tokens], ['simulated', 'seen', 60]);

    const shown = parseFloat(await panel.locator('.figures .value').last().textContent());
    assert.ok(Math.abs(shown - record.e2e_tps) <= 0.5, `${shown} for ${record.e2e_tps}`);
    const parts = Object.values(await stagesOf(panel));
    const total = parts.reduce((sum, part) => sum + part);
    // Each is shown to three digits.
    assertWithin(total / record.perceived_ms, 0.97, 1.03, `the share of the wait in ${parts}`);
    assert.deepEqual(await panel.locator('figcaption .key').allTextContents(), ['Sent', 'Arrived', 'Visible']);

    const jsonl = await saved(page, button(page, 'Download JSONL'));
    assert.deepEqual(parseLines(jsonl), [record]);
    assert.doesNotMatch(jsonl, /private|clocks/);
  });

  test('one click races a stream direct and buffered, and each is timed in its own column', async () => {
    await visit(page, '#/chat?delay=50&rate=40&tokens=70');
    await page.getByRole('radio', { name: 'Whole body' }).check();
    assert.match(page.url(), /buffer=whole-body/);
    const records = await recordsOf(page, 2, () => button(page, 'Race direct against buffered').click());
    const [direct, held] = ['direct', 'whole-body'].map((path) => records.find(({ labels }) => labels.path === path));
    const [left, right] = await page.locator('.race .answer').allTextContents();
    assert.equal(left, right);
    assert.notEqual(direct.delivery, 'buffered');
    assert.ok(direct.first_visible_ms < held.first_answer_ms && held.first_answer_ms <= held.first_visible_ms);
    assert.match(
      await panel.locator('.finding', { hasText: 'whole-body' }).textContent(),
      /whole-body.*measured.*Fix: \w/s,
    );
  });

  test('each slow page is blamed, and reasoning is not the answer', async () => {
    for (const [slow, kind, rate] of [
      ['typewriter', 'render-lag', 300],
      ['throttled', 'render-lag', 300],
      ['busy', 'main-thread-blocked', 50],
    ]) {
      await visit(page, `#/chat?delay=0&rate=${rate}&tokens=40&reasoning=10&page=${slow}`);
      const record = await ask(page);
      assert.ok(kinds(record).includes(kind), `${slow}: ${kinds(record)}`);
      assert.equal(await lastVerdict(page), 'slow page');
      assert.ok(record.first_reasoning_ms <= record.first_answer_ms);
      assert.ok(record.first_answer_ms <= record.first_visible_ms);
      assert.match(await page.locator('.reasoning p').last().textContent(), /^Let me think/);
    }
  });

  test('Enter sends and Stop stops', async () => {
    await visit(page, '#/chat?delay=0&rate=5');
    await button(page, 'New chat').click();
    const [record] = await recordsOf(page, 1, async () => {
      await page.getByLabel('Message').fill('Hello');
      await page.keyboard.press('Enter');
      await page.locator('.answer', { hasText: 'Every' }).waitFor();
      await button(page, 'Stop').click();
    });
    assert.equal(record.outcome, 'aborted');
    assert.equal(await page.locator('.thread [role=alert]').count(), 0);
  });

  test('each failure is told in the chat and in the record', async () => {
    for (const [failure, outcome, told] of [
      ['rate-limit', 'error', /too many requests.*429/],
      ['stream-error', 'error', /overloaded/],
      ['cut', 'truncated', /closed before/],
    ]) {
      await visit(page, `#/chat?${QUICK}&failure=${failure}`);
      assert.equal((await ask(page)).outcome, outcome);
      assert.match(await page.locator('.turn').last().getByRole('alert').textContent(), told);
      assert.equal(await lastVerdict(page), outcome);
      assert.doesNotMatch(await panel.locator('.readout').textContent(), /smooth/i);
      assert.equal(await panel.locator('.stages').count(), failure === 'rate-limit' ? 0 : 1);
    }
  });

  test("a busy page's wait is drawn under Page, and its finding needs no scrolling", async () => {
    await visit(page, '#/chat?page=busy&delay=600&tokens=40');
    const record = await ask(page);
    const stages = await stagesOf(panel);
    assert.equal(stages.Path, 0);
    assert.ok(
      stages['Page, after arrival'] >= record.first_visible_ms - record.first_answer_ms + 50,
      JSON.stringify(stages),
    );
    const finding = await panel.locator('.finding', { hasText: 'main-thread-blocked' }).locator('h3').boundingBox();
    assert.ok(finding.y + finding.height < page.viewportSize().height, `at ${finding.y} px`);
  });

  test('a page that is slow to send is blamed, with the request in between', async () => {
    await visit(page, `#/chat?${QUICK}`);
    await page.getByRole('radio', { name: 'Slow submit' }).check();
    const record = await ask(page);
    assert.match(record.findings.find(({ kind }) => kind === 'slow-submit').evidence, /moderation/);
    assert.ok(record.input_delay_ms >= 900);
    assertWithin((await stagesOf(panel))['Page, before the request'] - record.input_delay_ms, -10, 10);
  });

  test('a race is fair on a page that is slow to send, and with a failure whose menu is hidden', async () => {
    await visit(page, `#/chat?${QUICK}&page=slow-submit&failure=cut&transport=websocket`);
    const records = await recordsOf(page, 2, () => button(page, 'Race direct against buffered').click());
    assert.deepEqual(
      records.map(({ outcome }) => outcome),
      ['complete', 'complete'],
    );
    const [first, second] = records.map(({ started_at }) => Date.parse(started_at));
    assertWithin(first - second, -450, 450, 'the time between the two requests');
  });

  test('an answer over a WebSocket is found from the screen', async () => {
    await visit(page, '#/chat?delay=300&rate=40&tokens=60');
    await page.getByRole('radio', { name: 'WebSocket' }).check();
    const record = await ask(page);
    assertFields(record, { found_by: 'screen', transport: 'websocket', visibility: 'seen' });
    assertWithin(record.first_answer_ms, 300, record.first_visible_ms);
    assert.equal(record.labels.path, 'websocket');
    assert.match(await page.locator('.answer').last().textContent(), /^Every/);
    assert.match(await panel.locator('.verdict').textContent(), /found by: screen/);
  });

  test('a socket that is stopped, before its text or within it, is not left measuring', async () => {
    for (const [delay, awaited] of [
      [10_000, '.activity'],
      [0, '.answer strong'],
    ]) {
      await visit(page, `#/chat?delay=${delay}&rate=20&transport=websocket`);
      await button(page, 'New chat').click();
      await button(page, 'Where does the time go?').click();
      await page.locator(awaited).first().waitFor();
      await panel.getByText('The figures come then').waitFor();
      await button(page, 'Stop').click();
      await page.locator('.reply .badge', { hasText: delay ? 'not measured' : 'aborted' }).waitFor();
    }
  });

  test('leaving while the page is still typing is told', async () => {
    await visit(page, '#/chat?delay=0&rate=3000&page=typewriter');
    await button(page, 'New chat').click();
    await recordsOf(page, 1, async () => {
      await button(page, 'Where does the time go?').click();
      await page.locator('.answer strong').first().waitFor();
      await page.getByRole('link', { name: 'Feel' }).click();
    });
    await page.locator('main > .notice', { hasText: 'stopped when you left' }).waitFor();
  });

  test('the logo keeps the settings, and leaving in mid-answer is told', async () => {
    await visit(page, '#/chat?delay=0&rate=5');
    await page.getByRole('link', { name: 'streamgauge' }).click();
    assert.match(page.url(), /#\/chat\?delay=0&rate=5$/);
    await button(page, 'New chat').click();
    await recordsOf(page, 1, async () => {
      await button(page, 'Where does the time go?').click();
      await page.locator('.answer', { hasText: 'Every' }).waitFor();
      await page.getByRole('link', { name: 'Log', exact: true }).click();
    });
    await page.locator('main > .notice', { hasText: 'stopped when you left' }).waitFor();
    await page.getByRole('link', { name: 'streamgauge' }).click();
    await page.locator('.reply .notice', { hasText: 'stopped when you left' }).waitFor();
    assert.equal(await page.locator('main > .notice').count(), 0);
    assert.match(page.url(), /#\/chat\?delay=0&rate=5$/);
  });

  test('a bad link names its fault', async () => {
    await visit(page, '#/chat?rate=fast');
    assert.match(await page.locator('main > [role=alert]').textContent(), /rate.*must be a number/);
  });
});

describe('the chat with an upstream', () => {
  async function relaying(t, upstream) {
    const demo = await startDemo({ upstream, model: 'real-model', key: 'sk-0123456789' });
    const page = await openSite(browser, demo.url);
    t.after(() => demo.close().then(() => closeSite(page)));
    return page;
  }

  test("keeps the history, and a model's text stays text", async (t) => {
    const links = `[a](javascript:ran=1) [b](https://example.com/) ![c](${server.origin}/leak)`;
    const text = `Look ${HOSTILE} ${links}\n\n<div onclick=x>d</div>`;
    const script = chatStream(text.match(/.{1,9}/gs), { start: 0, gap: 2 });
    const { log } = server.stream(script, '/a/v1/chat/completions');
    const page = await relaying(t, `${server.origin}/a`);
    await ask(page, HOSTILE);
    await ask(page, 'And then?');
    assert.match(await page.locator('.source').textContent(), /real-model/);
    assert.deepEqual(
      JSON.parse(log[1].body).messages.map(({ content }) => content),
      [HOSTILE, text, 'And then?'],
    );

    const answer = page.locator('.answer').first();
    assert.ok((await answer.textContent()).includes(HOSTILE));
    assert.deepEqual(await answer.locator('a').evaluateAll((all) => all.map((a) => a.href)), ['https://example.com/']);
    assert.equal(await page.locator('.thread :is(img, script, [onclick])').count(), 0);
    assert.equal(await page.evaluate(() => globalThis.ran), undefined);
  });

  test("reads Ollama's own lines, and charts its timestamps", async (t) => {
    const lines = [...words(20), ''].map((content, index) => {
      const created_at = new Date(1e12 + index * 10).toISOString();
      return `${JSON.stringify({ model: 'm', created_at, message: { content }, done: !content })}\n`;
    });
    const script = { type: 'application/x-ndjson', steps: paced(lines, { gap: 10 }) };
    const page = await relaying(t, server.stream(script, '/api/chat').url);
    const record = await ask(page);
    assert.deepEqual([record.format, record.outcome, record.visibility], ['ollama', 'complete', 'seen']);
    assert.equal((await page.locator('.answer').textContent()).trim(), words(20).join(''));
    assert.equal((await page.locator('.chart path.sent').getAttribute('d')).match(/V/g).length, 20);
  });

  test('says so when it cannot be reached', async (t) => {
    const page = await relaying(t, server.stream({ end: 'refuse' }, '/b/v1/chat/completions').url);
    assert.equal((await ask(page)).status, 502);
    assert.match(await page.locator('.thread [role=alert]').textContent(), /Cannot reach the upstream at http/);
  });
});

describe('the static site', () => {
  test('answers while its tokenizer is still on the way', async () => {
    const page = await browser.newPage();
    await page.route('**/streamgauge-tokenizer.js', () => {});
    await page.goto(`${server.origin}/dist/site/index.html#/chat?${QUICK}`, { waitUntil: 'commit' });
    await button(page, 'How fast is fast enough?').click();
    await page.locator('.answer table').waitFor();
    await page.locator('.headline strong', { hasText: /\d/ }).waitFor();
    await page.close();
  });

  for (const [where, url] of [
    ['a sub-path', () => `${server.origin}/dist/site/index.html`],
    ['a file', () => pathToFileURL(join(ROOT, 'dist/site/index.html'))],
  ]) {
    test(`simulates in the page from ${where}, and says so`, async () => {
      const page = await openSite(browser, `${url()}#/chat?delay=0&rate=50&tokens=60&buffer=whole-body`);
      const record = await ask(page);
      assert.match(await page.locator('.source').textContent(), /simulated in this page/);
      assert.deepEqual([record.visibility, record.delivery], ['seen', 'buffered']);
      assert.match(record.endpoint, /in-page/);
      await visit(page, '#/chat?delay=0&failure=rate-limit');
      assert.match((await ask(page)).error, /^HTTP 429/);
      assert.match(await page.locator('.notice').last().textContent(), /too many requests/);
      await closeSite(page);
    });
  }

  test("plays the socket's messages in the page, where only the screen can time them", async () => {
    const page = await openSite(browser, `${server.origin}/dist/site/index.html#/chat?${QUICK}&transport=websocket`);
    assertFields(await ask(page), { found_by: 'screen', transport: 'screen', first_answer_ms: null });
    assert.notEqual(await lastVerdict(page), 'measuring');

    // The first one's record comes after the second was asked.
    await visit(page, '#/chat?delay=0&rate=100&tokens=25&transport=websocket');
    await button(page, 'New chat').click();
    const records = await recordsOf(page, 2, async () => {
      await button(page, 'Where does the time go?').click();
      await page.getByRole('spinbutton', { name: 'Delay' }).fill('1500');
      await page.getByLabel('Message').fill('How fast is fast enough?');
      await button(page, 'Send').click();
    });
    const shown = await page.locator('.summary span:first-child').allTextContents();
    for (const [index, { perceived_ms }] of records.entries()) {
      assertWithin(millisecondsOf(shown[index].replace('visible in ', '')) - perceived_ms, -10, 10, shown[index]);
    }
    await closeSite(page);
  });
});
