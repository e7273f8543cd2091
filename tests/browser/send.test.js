// From a page to a report: streamgauge/send and streamgauge collect, as docs/production.md prints them.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { ENGINES, launch, launchChromium } from '../support/browser.js';
import { startCollector, storedRecords, until } from '../support/collector.js';
import { scratchFolder, streamgauge } from '../support/logs.js';
import { IMPORT_MAP, argumentsOf, runShell, snippet } from '../support/manual.js';
import { startServer } from '../support/server.js';
import { chatStream, words } from '../support/streams.js';

const MANUAL_URL = '/streamgauge/records';

let server;
before(async () => (server = await startServer()));
after(() => server.close());

/** The manual's command, for this test's site and port. */
function collect(t, cwd, port = '0') {
  const line = snippet('docs/production.md', 'Collect records', 'sh', {
    4400: port,
    'https://app.example': server.origin,
  });
  return startCollector(t, argumentsOf('collect', line), { cwd });
}

function pageWithTags(url) {
  const tags = snippet('docs/production.md', 'Collect records', 'html', { [MANUAL_URL]: url, 'src="/': 'src="/dist/' });
  return server.page(`${tags}<main></main>`, { kit: false });
}

/** In the page: asks `count` questions in turn, and shows each answer. */
async function ask({ url, count }) {
  for (let asked = 0; asked < count; asked++) {
    const body = JSON.stringify({ model: 'm', stream: true, messages: [{ role: 'user', content: 'Hi' }] });
    const reply = await (await fetch(url, { method: 'POST', body })).text();
    const pieces = [...reply.matchAll(/"content":"(.*?)"/g)].map(([, piece]) => piece);
    document
      .querySelector('main')
      .appendChild(document.createElement('p'))
      .append(...pieces);
  }
}

const distinct = (folder) => new Set(storedRecords(folder).map(({ id }) => id)).size;

test('1,000 answers, across reloads, closed tabs and a restart of the collector, are each in the report once', async (t) => {
  const cwd = scratchFolder();
  let collector = await collect(t, cwd);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const context = await browser.newContext();
  const model = server.stream(chatStream(words(6), { gap: 0 }));
  const script = snippet('docs/production.md', 'Collect records', 'js', { [MANUAL_URL]: collector.url });
  const app = server.page(`${IMPORT_MAP}<script type="module">${script}</script><main></main>`, { kit: false });

  let page;
  for (let visit = 0; visit < 25; visit++) {
    if (visit === 10) await collector.kill();
    if (visit === 14) collector = await collect(t, cwd, collector.port);
    if (visit % 2 === 0) {
      // Chromium ends a closing tab within a second, which on a busy machine is too short to finish 40 records at once.
      await page?.evaluate(async () => {
        const gauge = (await import('streamgauge')).install();
        while (gauge.records().length < 40) await new Promise((resolve) => setTimeout(resolve, 50));
      });
      await page?.close();
      await (page = await context.newPage()).goto(app);
    } else {
      await page.reload();
    }
    await page.evaluate(async () => (await import('streamgauge')).install().ready);
    await page.evaluate(ask, { url: model.url, count: 40 });
  }
  await until(() => distinct(join(cwd, 'logs')) >= 1000);
  await page.close();

  const groups = JSON.parse(
    streamgauge(['report', 'logs', '--group-by', 'endpoint', '--format', 'json'], { cwd }).stdout,
  );
  assert.deepEqual([...new Set(groups.map(({ key }) => key.endpoint))], [model.url]);
  assert.deepEqual([model.log.length, groups.reduce((sum, group) => sum + group.requests, 0)], [1000, 1000]);
  t.diagnostic(`${storedRecords(join(cwd, 'logs')).length - 1000} copies were stored`);
  const starts = storedRecords(join(cwd, 'logs'))
    .map(({ started_at }) => started_at)
    .toSorted();
  const dates = { '2026-01-01': starts[0], '2026-01-05': starts[0], '2026-01-12': starts[500] };
  const { status, stderr } = await runShell(snippet('docs/production.md', 'Follow them over time', 'sh', dates), {
    cwd,
  });
  assert.deepEqual([status, stderr], [0, '']);
});

for (const engine of ENGINES) {
  test(`${engine}: script tags send a finished answer and an open one as the page goes, and nothing measures that`, async (t) => {
    const cwd = scratchFolder();
    const collector = await collect(t, cwd);
    const browser = await launch(engine);
    t.after(() => browser.close());
    const page = await browser.open(pageWithTags(collector.url));
    await page.evaluate(() => streamgauge.install().ready);
    await page.evaluate(ask, { url: server.stream(chatStream(words(6), { gap: 5 })).url, count: 1 });
    await page.evaluate(
      (elsewhere) => {
        streamgauge.install().begin({ model: 'left open' }).push({ answer: 'Half an ans' });
        setTimeout(() => location.assign(elsewhere), 50);
      },
      server.page('', { kit: false }),
    );
    await until(() => distinct(join(cwd, 'logs')) === 2);
    assert.ok(
      storedRecords(join(cwd, 'logs')).some(({ model, outcome }) => model === 'left open' && outcome === 'aborted'),
    );
  });
}

test('its own requests make no record, even where they fail and `match` names every address', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const bodies = [];
  const url = server.route(async (request, response) => {
    bodies.push(await text(request));
    response.writeHead(bodies.length < 2 ? 500 : 200, { 'content-type': 'text/plain' }).end('Thank you');
  });
  const page = await browser.newPage();
  await page.goto(server.page('<script src="/dist/streamgauge-send.js"></script>'));
  await page.evaluate(async (address) => {
    const gauge = streamgauge.install({ match: () => true });
    streamgauge.send(gauge, { url: address });
    await gauge.ready;
    gauge.begin({ model: 'only' }).end('error');
  }, url);
  await until(() => bodies.length === 2);
  assert.equal(bodies[1], bodies[0]);
  assert.deepEqual(
    await page.evaluate(() =>
      streamgauge
        .install()
        .records()
        .map(({ model }) => model),
    ),
    ['only'],
  );
});

/** A page that has sent one record to `url`, and the warnings that it has given. */
async function sendOne(t, url) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const warnings = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  await page.goto(pageWithTags(url));
  await page.evaluate(async () => {
    await streamgauge.install().ready;
    streamgauge.install().begin({ model: 'only' }).end('error');
  });
  return { page, warnings };
}

test('a redirect to a login page is no delivery: the record is kept, with one warning', async (t) => {
  const login = server.route((_, response) => response.end('Please log in'));
  const bodies = [];
  const url = server.route(async (request, response) => {
    bodies.push(await text(request));
    response.writeHead([302, 307, 204][bodies.length - 1], { location: login }).end();
  });
  const { page, warnings } = await sendOne(t, url);
  await until(() => bodies.length === 3);
  await page.waitForFunction(() => localStorage.length === 0);
  assert.deepEqual([new Set(bodies).size, warnings.length], [1, 1]);
  assert.match(warnings[0], /login/);
});

test('a page whose origin is not allowed gets the warning, and does not try again', async (t) => {
  const collector = await startCollector(t, ['--dir', scratchFolder(), '--allow-origin', 'https://app.example']);
  const { page, warnings } = await sendOne(t, collector.url);
  assert.match(await until(() => warnings[0]), /answered 403, so records were dropped/);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

for (const engine of ENGINES) {
  for (const event of ['pagehide', 'visibilitychange']) {
    test(`${engine}: the app's own 60 kB beacon on ${event} arrives though records wait, and they are kept`, async (t) => {
      const browser = await launch(engine);
      t.after(() => browser.close());
      const beacons = [];
      const own = server.route(
        async (request, response) => (beacons.push((await text(request)).length), response.end()),
      );
      const page = await browser.open(pageWithTags(server.route((_, response) => response.writeHead(503).end())));
      const elsewhere = server.page('<p id="elsewhere"></p>', { kit: false });
      await page.evaluate(
        async ({ own, event, elsewhere }) => {
          addEventListener(event, () => navigator.sendBeacon(own, 'x'.repeat(60_000)));
          const gauge = streamgauge.install();
          await gauge.ready;
          for (let count = 0; count < 30; count++) gauge.begin({ model: 'waiting' }).end('error');
          while (gauge.records().length < 30) await new Promise((resolve) => setTimeout(resolve, 20));
          setTimeout(() => location.assign(elsewhere), 50);
        },
        { own, event, elsewhere },
      );
      assert.equal(await until(() => beacons[0]), 60_000);
      const savedCount = () => document.getElementById('elsewhere') && localStorage.length;
      await until(async () => (await page.evaluate(savedCount).catch(() => 0)) === 30);
    });
  }
}
