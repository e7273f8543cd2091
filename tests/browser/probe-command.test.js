// `streamgauge probe` and `streamgauge/playwright`, on small pages of our own.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { measure } from '../../dist/npm/playwright.js';
import { launchChromium } from '../support/browser.js';
import { makeRecords, streamgauge, toJsonl } from '../support/logs.js';
import { argumentsOf, snippet } from '../support/manual.js';
import { freePort, startProxy } from '../support/path/proxies.js';
import { chatBody, newFolder, ONCE, pathOf, probe } from '../support/probe.js';
import { checkReport } from '../support/report-page.js';
import { ROOT, startServer } from '../support/server.js';
import { HOSTILE } from '../support/site.js';
import { chatStream, words } from '../support/streams.js';
import { assertFields, assertWithin } from '../support/suite.js';

const STRICT = { 'content-security-policy': "default-src 'self'" };
const MANUAL_URL = 'http://localhost:7860';

let server;
let browser;
before(async () => ([server, browser] = [await startServer(), await launchChromium()]));
after(() => (server.close(), browser.close()));

const model = (count = 12, pace) => server.stream(chatStream(words(count), pace));
const promptsTo = ({ log }) => log.map(({ body }) => JSON.parse(body).messages[0].content);
const page = (body, options) => server.page(body, { kit: false, ...options });
const chat = (api) => page(chatBody(api), { headers: STRICT });

/** Only the answer is magenta. */
function showsAnswer(image) {
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
  return data.some((red, at) => at % 4 === 0 && red - data[at + 1] > 100);
}

it('the bare command measures an app behind nginx, and names the buffer and its cure', async (test) => {
  const backend = model(120, { start: 100, gap: 10 });
  const nginx = await startProxy('nginx', '', { port: server.httpServer.address().port });
  test.after(() => nginx.close());
  // The newest answer is at the top, so that each comes into view.
  const url = page(
    `<style>main { display: flex; flex-direction: column-reverse } form { position: fixed; top: 0; right: 0 }</style>${chatBody(backend.url)}`,
  );
  const app = { [MANUAL_URL]: `127.0.0.1:${nginx.port}${pathOf(url)}?key=secret` };
  const command = snippet('docs/measure.md', 'Run the probe', 'sh', app);
  assert.equal(snippet('README.md', 'Use it', 'sh', app), command);
  const { status, stdout, stderr, records, report, left } = await probe(argumentsOf('probe', command));
  test.diagnostic(stdout);
  assert.deepEqual([status, left, records.length], [0, [], 5], stderr);
  assert.equal(new Set(promptsTo(backend)).size, 7);
  for (const [index, record] of records.entries()) {
    assertFields(record, { outcome: 'complete', visibility: 'seen', delivery: 'buffered', text: undefined });
    // The first request was the warm-up, and the last was filmed.
    assertWithin(Date.parse(record.started_at), backend.log[index].requested, backend.log[index + 1].requested + 50);
  }
  assert.match(stdout, /^Path +≤ \d+ ms +░*█+/m);
  assert.match(stdout, /block-buffer[^]*proxy_buffering\s+off/);
  assert.doesNotMatch(stdout + stderr + readFileSync(report, 'utf8'), /key=secret/);

  const opened = await checkReport(browser, report);
  assert.match(await opened.locator('h1').innerText(), /^Readers wait .* a buffer/);
  assert.match(await opened.locator('main').innerText(), /holds pictures of a conversation[^]*proxy_buffering off/);
  assert.equal(await opened.locator('.runs tbody tr').count(), 5);
  const answered = await Promise.all(
    (await opened.locator('.film img').all()).map((image) => image.evaluate(showsAnswer)),
  );
  assert.deepEqual(answered.slice(0, 4), [false, false, false, true]);
  assert.match(await opened.locator('.film li').nth(3).innerText(), /First text/);
  const width = async () => (await opened.locator('.film img').first().boundingBox()).width;
  const small = await width();
  await opened.locator('.film button').first().click();
  assert.ok((await width()) > 1.5 * small);
  await opened.keyboard.press('Escape');
  assert.equal(await width(), small);
  await opened.close();
});

it('finds a chat in a shadow root in a frame of another site, and its send button', async () => {
  const backend = model();
  const widget = page(
    `<div id="widget" data-api="${pathOf(backend.url)}"></div><script type="module" src="/pages/probe/widget.js"></script>`,
  );
  const url = page(`<input type="search" autofocus><input placeholder="Your email"><textarea readonly>Terms</textarea>
    <button onclick="document.querySelector('iframe').hidden = false">Help</button>
    <iframe hidden width="500" height="400" src="${widget.replace('127.0.0.1', 'localhost')}"></iframe>`);
  const file = join(newFolder(), 'prompts.txt');
  writeFileSync(file, '\ufeffWhy "é"?\r\n\r\nHow?\r\n');
  const { status, stderr, records, report } = await probe([
    url,
    '--click',
    'text=Help',
    '--prompts',
    file,
    '--runs',
    '2',
    '--warmup',
    '0',
    '--no-pictures',
    '--cpu',
    '2',
  ]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(
    promptsTo(backend).map((prompt) => prompt.trim()),
    ['Why "é"?', 'How?'],
  );
  assert.deepEqual(
    records.map((record) => [record.visibility, record.labels.cpu_slowdown]),
    [
      ['seen', '2'],
      ['seen', '2'],
    ],
  );
  assert.doesNotMatch(readFileSync(report, 'utf8'), /<img/);
});

it('gives each prompt a new page once answers fall below the window', async () => {
  const url = page(
    `<style>main p { height: 100vh } form { position: fixed; top: 0; right: 0 }</style>${chatBody(model().url)}`,
  );
  const { status, stderr, records } = await probe([url, '--runs', '1', '--no-pictures']);
  assert.deepEqual([status, records.map(({ visibility }) => visibility)], [0, ['seen']], stderr);
  assert.match(stderr, /did not come into view/);
});

it('films the second answer if the first is above the window', async () => {
  const url = page(`<style>main { height: 150vh } main p { height: 80vh }</style>${chatBody(model().url)}`);
  const { status, stderr, report } = await probe([url, '--runs', '1']);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Warm-up: The answer was not found on screen/);
  assert.match(readFileSync(report, 'utf8'), /<li class="first"><p>.*?First text<\/p><button[^>]*><img/);
});

it("a target and a baseline set the exit code, as in the manual's command", async () => {
  const against = (baselineMs, start) => {
    const cwd = newFolder();
    writeFileSync(
      join(cwd, 'main.jsonl'),
      toJsonl(makeRecords(5, () => ({ input_delay_ms: 0, first_visible_ms: baselineMs }))),
    );
    const command = snippet('docs/ci.md', 'Fail a slow build', 'sh', { [MANUAL_URL]: chat(model(12, { start }).url) });
    return probe([...argumentsOf('probe', command), ...ONCE], { cwd });
  };
  const slower = await against(100, 1600);
  assert.equal(slower.status, 1);
  assert.match(
    slower.stderr,
    /Target MISSED: perceived_ms.p50[^]*Worse than the baseline: the wait .* went from 100 ms/,
  );
  assert.match(slower.stdout, /^## Failed\n\n\*\*Target MISSED: .*\n\n- Worse than the baseline[^]*\n\| Source \|/);
  const faster = await against(5000, 50);
  assert.equal(faster.status, 0, faster.stderr);
  assert.match(faster.stdout, /^## Passed\n\n\*\*/);
});

describe('it ends with the cause, and leaves no browser', { concurrency: 2 }, () => {
  const refusing = (status) => server.route((_, response) => response.writeHead(status).end('Sorry'));
  const cases = {
    'no server': [async () => [`127.0.0.1:${await freePort()}`], /no page at .*ERR_CONNECTION_REFUSED/],
    'a 500 for the page': [() => [refusing(500)], /no page at .*HTTP 500/],
    'a login': [() => [page('<input name="user"><input type="password">')], /asks for a login.*--save-login/],
    'no text box': [() => [page('<input type="search">'), '--timeout', '3'], /no text box.*--click/],
  };
  for (const [name, [args, cause]] of Object.entries(cases)) {
    it(name, async () => {
      const cwd = newFolder();
      const picture = join(cwd, 'streamgauge-probe/failure.png');
      mkdirSync(dirname(picture));
      writeFileSync(picture, 'of an earlier probe');
      writeFileSync(join(dirname(picture), 'log.jsonl'), toJsonl(makeRecords(1)));
      const { status, stderr, left, records, report } = await probe(await args(), { cwd });
      assert.match(stderr, cause);
      assert.equal(existsSync(picture) && readFileSync(picture, 'latin1').slice(1, 4), name !== 'no server' && 'PNG');
      assert.deepEqual([status, left, records], [2, [], []]);
      assert.match(readFileSync(report, 'utf8'), />incomplete</);
    });
  }

  it('a 500 for the second answer', async () => {
    const works = model();
    const api = server.route((_, response) =>
      response.writeHead(works.log.length ? 500 : 307, { location: works.url }).end(),
    );
    const gate = ['--warmup', '0', '--target', 'failure_rate=0', '--format', 'json'];
    const { status, stdout, stderr, left, records, report } = await probe([chat(api), ...gate]);
    const { outcome, verdict, findings } = JSON.parse(stdout);
    assert.deepEqual([outcome, Array.isArray(findings)], ['incomplete', true]);
    assert.match(verdict, /^Run 2 of 5: The request failed with HTTP 500/);
    assert.match(stderr, /Run 2 of 5: The request failed with HTTP 500/);
    assert.deepEqual([status, left, records.map((record) => record.outcome)], [2, [], ['complete', 'error']]);
    assert.match(readFileSync(report, 'utf8'), /Run 2 of 5: The request failed with HTTP 500/);
  });

  it('Ctrl-C', async () => {
    const { status, stderr, left, records, report } = await probe([chat(model().url), '--warmup', '0'], {
      interruptAt: /Run 1 of 5/,
    });
    assert.match(stderr, /stopped after 1 of 5 runs/);
    assert.deepEqual([status, left, records.length, existsSync(report)], [130, [], 1, true]);
  });

  it('what it can tell without a browser', () => {
    for (const [args, cause] of [
      [['ftp://127.0.0.1'], /not an http or https address/],
      [[server.origin, '--runs', '0'], /--runs.* a whole number from 1/],
      [[server.origin, '--target', 'wait=1'], /wait/],
      [[server.origin, '--target', 'perceived_ms.ratio=1.1'], /needs --baseline/],
      [[server.origin, '--baseline', 'none.jsonl'], /none.jsonl/],
      [[server.origin, '--watch', '--runs', '2'], /'--watch' cannot be used with option '--runs/],
    ]) {
      const { status, stderr } = streamgauge(['probe', ...args, '--browser', 'none'], { cwd: newFolder() });
      assert.match(stderr, cause);
      assert.equal(status, 2);
    }
  });
});

it('--watch measures what happens in its window, and saves a login that a later probe uses', async (test) => {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  test.after(() => xvfb.kill());
  const DISPLAY = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
  const backend = model(12, { start: 500 });
  // The page stands in for a person: it logs in, and once the overlay shows, it asks.
  const byHand = page(`<main></main><script type="module">
    import { stream } from '/pages/probe/chat.js';
    document.cookie = 'session=1';
    sessionStorage.token = 'abc';
    setTimeout(() => document.querySelector('streamgauge-overlay') && stream('${backend.url}', 'Why?', document.querySelector('main')), 1000);
  </script>`);
  const login = join(newFolder(), 'login.json');
  writeFileSync(login, '', { mode: 0o644 });
  const watched = await probe([byHand, '--save-login', login, '--timeout', '30'], {
    env: { DISPLAY },
    interruptAt: /Answer 1/,
  });
  assert.deepEqual(
    [watched.status, watched.left, watched.records.length, existsSync(watched.report)],
    [0, [], 1, true],
    watched.stderr,
  );
  assert.equal(statSync(login).mode & 0o77, 0);

  const guarded = server.route((request, response) =>
    response
      .writeHead(request.headers.cookie === 'session=1' ? 200 : 403, { 'content-type': 'text/html' })
      .end(`${chatBody(backend.url)}<script>sessionStorage.token === 'abc' || document.forms[0].remove()</script>`),
  );
  const { status, stderr, records } = await probe([guarded, '--login', login, '--phone', ...ONCE]);
  assert.deepEqual([status, records[0]?.labels.device], [0, 'phone'], stderr);
});

it("the manual's Playwright lines give the answer's record, under a strict CSP", async () => {
  const folder = newFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/streamgauge'));
  const [, imports, lines] = /^(import .*?\n)(.*)/s.exec(snippet('docs/ci.md', 'Measure in a Playwright test', 'js'));
  writeFileSync(
    join(folder, 'test.mjs'),
    `${imports}export default async (page, url) => { ${lines}; return { meter, record }; }`,
  );
  const [opened, backend] = [await browser.newPage(), model()];
  const { meter, record } = await (await import(join(folder, 'test.mjs'))).default(opened, chat(backend.url));
  assertFields(record, { outcome: 'complete', visibility: 'seen', answer_chars: words(12).join('').length });
  assertWithin(record.perceived_ms, backend.log[0].sent[1] - backend.log[0].requested, Infinity);

  await opened.reload();
  await opened.getByRole('textbox').fill('And the sea?');
  const second = await meter.answer(() => opened.keyboard.press('Enter'));
  assert.deepEqual(await meter.records(), [record, second]);
  await assert.rejects(measure(opened), /already measured/);
  await opened.close();
});

it("report --format html draws a large log by day, and a log's text stays text", async () => {
  const finding = {
    kind: HOSTILE,
    where: 'path',
    basis: 'inferred',
    cost_ms: 400,
    evidence: HOSTILE,
    advice: `\`${HOSTILE}`,
  };
  const records = makeRecords(600, (index) => ({
    started_at: new Date(Date.UTC(2026, 2, 1) + index * 1_440_000).toISOString(),
    model: index % 2 ? HOSTILE : 'small',
    endpoint: `https://example.com/${'long'.repeat(40)}`,
    first_visible_ms: 500 + index,
    findings: index % 3 ? [] : [finding],
  }));
  const { status, stdout, stderr } = streamgauge(['report', '-', '--format', 'html'], { input: toJsonl(records) });
  assert.equal(status, 0, stderr);
  const file = join(newFolder(), 'report.html');
  writeFileSync(file, stdout);
  const opened = await checkReport(browser, file);
  assert.equal(await opened.locator('img, script').count(), 0);
  await opened.locator('summary').click();
  const cut = await opened.locator('.table').evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth));
  assert.equal(cut.length, 0);
  assert.deepEqual(
    [await opened.locator('.days tbody tr').count(), await opened.locator('.groups tbody tr').count()],
    [10, 2],
  );
  assert.ok(
    (await opened.locator('.finding .about').innerText()).includes(`${HOSTILE} in the path, 200 of 600 answers`),
  );
  await opened.close();
});
