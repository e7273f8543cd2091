// The manual's comparison of two probes, on an app that knows nothing of streamgauge.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { startDemo } from '../support/demo.js';
import { scratchFolder, streamgauge } from '../support/logs.js';
import { argumentsOf, snippet } from '../support/manual.js';
import { probe } from '../support/probe.js';
import { ROOT } from '../support/server.js';

test('runs of an unedited app show what a buffer costs, and other prompts are called unlike', async (t) => {
  const demo = await startDemo({ args: ['--site', join(ROOT, 'tests/pages/plain-chat')] });
  t.after(() => demo.close());
  const cwd = scratchFolder();
  const [before, after, ...comparison] = snippet('docs/measure.md', 'Compare before and after', 'sh').split('\n');
  const measure = async (line, settings, ...more) => {
    const [, ...flags] = argumentsOf('probe', line);
    const { status, stderr } = await probe([`${demo.url}?delay=100&tokens=40&${settings}`, ...flags, ...more], { cwd });
    assert.equal(status, 0, stderr);
  };
  const compare = (...more) =>
    streamgauge(['compare', ...argumentsOf('compare', comparison.join('\n')), ...more], { cwd }).stdout;

  await measure(before, 'rate=40');
  await measure(after, 'rate=40&buffer=whole-body');

  const { caveats, metrics, a, b } = JSON.parse(compare('--format', 'json'));
  const { interval, ratio, verdict, n_a, n_b } = metrics.first_visible_ms;
  assert.deepEqual([caveats, verdict, n_a, n_b], [[], 'worse', 5, 5]);
  assert.ok(interval[0] > 1 && interval[0] <= ratio && ratio <= interval[1], `${ratio} in ${interval}`);
  assert.deepEqual([a.conditions.delivery.buffered, b.conditions.findings['whole-body']], [undefined, 5]);
  const table = compare();
  t.diagnostic(table);
  assert.match(table, /^first_visible_ms .* [\d.]+ to [\d.]+ +worse +(\d+% longer|[\d.]+ times as long)/m);

  await measure(after, 'rate=400', '--prompt', 'Why is the sea blue?', '--runs', '1', '--warmup', '0');
  assert.match(compare(), /The runs are unlike[^]*\n- The prompts differ/);
});
