// The recipes of docs/recipes.md that need a browser, run as they are printed.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseLog } from '../../dist/npm/report.js';
import { launchChromium } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { recipe, scratchFolder, streamgauge } from '../support/logs.js';
import { probe } from '../support/probe.js';
import { ROOT, startServer } from '../support/server.js';

test('records reach the collector, past the beacon limit and as the page goes', { timeout: 60_000 }, async (t) => {
  const [server, browser] = [await startServer(), await launchChromium()];
  t.after(() => (server.close(), browser.close()));
  const bodies = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  // Held responses keep the beacons in flight, as a slow network does.
  server.route(async (request, response) => {
    bodies.push({ beacon: request.headers['sec-fetch-mode'] === 'no-cors', text: await text(request) });
    await released;
    response.end();
  }, '/collect');
  const collected = async (count) => {
    while (bodies.length < count && !t.signal.aborted) await sleep(20);
    return parseLog(bodies.map((body) => body.text).join(''));
  };
  const page = await browser.newPage();
  await page.goto(server.page(
    `<script type="importmap">{ "imports": { "streamgauge": "/dist/npm/index.js" } }</script>
     <script type="module">${recipe('Send records to a collector')}; window.gauge = gauge;</script>`,
    { kit: false },
  ));

  const BURST = 60;
  await page.evaluate(async (count) => {
    await gauge.ready;
    for (let index = 0; index < count; index++) gauge.begin({ model: `model-${index}` }).end('error');
    while (gauge.records().length < count) await new Promise((resolve) => setTimeout(resolve, 20));
  }, BURST);
  release();
  assert.equal(new Set((await collected(BURST)).map(({ model }) => model)).size, BURST);
  const beacons = bodies.filter(({ beacon }) => beacon);
  const beaconBytes = Buffer.byteLength(beacons.map((body) => body.text).join(''));
  assert.ok(beaconBytes > 0 && beaconBytes <= 64 * 1024 && beacons.length < BURST, `${beaconBytes} bytes`);

  // The quota is free again once the beacons have their responses.
  await page.waitForFunction((count) => performance.getEntriesByName(`${origin}/collect`).filter(
    ({ initiatorType }) => initiatorType === 'beacon').length === count, beacons.length);
  await page.evaluate(() => gauge.begin({ model: 'left open' }).push({ answer: 'Half an ans' }));
  await page.goto('about:blank');
  const last = (await collected(BURST + 1)).at(-1);
  assert.deepEqual([last.model, last.answer_chars, last.timeline.arrival], ['left open', 11, []]);
});

test('runs of an unedited app show what a buffer costs, and other prompts are called unlike', async (t) => {
  const demo = await startDemo({ args: ['--site', join(ROOT, 'tests/pages/plain-chat')] });
  t.after(() => demo.close());
  const cwd = scratchFolder();
  const [, flags] = / probe \S+ (.*) before$/m.exec(recipe('Measure an app that you cannot edit'));
  const measure = async (settings, out, ...more) => {
    const { status, stderr } = await probe([`${demo.url}?delay=100&tokens=40&${settings}`, ...flags.split(' '), out, ...more], { cwd });
    assert.equal(status, 0, stderr);
  };

  await measure('rate=40', 'direct');
  await measure('rate=40&buffer=whole-body', 'buffered');
  await measure('rate=400', 'other', '--prompt', 'Why is the sea blue?', '--runs', '1', '--warmup', '0');
  const compare = (...args) => streamgauge(['compare', 'direct', ...args], { cwd }).stdout;

  const { caveats, metrics, a, b } = JSON.parse(compare('buffered', '--format', 'json'));
  const { interval, ratio, verdict, n_a, n_b } = metrics.first_visible_ms;
  assert.deepEqual([caveats, verdict, n_a, n_b], [[], 'worse', 5, 5]);
  assert.ok(interval[0] > 1 && interval[0] <= ratio && ratio <= interval[1], `${ratio} in ${interval}`);
  assert.deepEqual([a.conditions.delivery.buffered, b.conditions.findings['whole-body']], [undefined, 5]);
  const table = compare('buffered');
  t.diagnostic(table);
  assert.match(table, /^first_visible_ms .* [\d.]+ to [\d.]+ +worse +\d+% more waiting/m);

  assert.match(compare('other'), /The runs are unlike[^]*\n- The prompts differ/);
});
