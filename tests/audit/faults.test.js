// Each fault of the React app in tests/pages/audit gets its finding and no other, and loses it with the finding's fix.
// The findings about time need an idle machine.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, it } from 'node:test';
import { audit, startChatApp } from '../support/audit.js';
import { launchChromium } from '../support/browser.js';
import { startSimulatedModel } from '../support/model.js';
import { checkReport } from '../support/report-page.js';

let model;
let app;
before(async () => (app = await startChatApp((model = await startSimulatedModel()).url)));
after(() => (app.close(), model.close()));

/** The two kinds differ in whether one task or many make a frame slow. */
const kindsOf = ({ findings }) => [
  ...new Set(findings.map(({ kind }) => kind.replace('dropped-frames', 'main-thread-blocked'))),
];

const FAULTS = {
  length: { check: 'mixed', kind: 'grows-with-length', advice: /parsed/, blames: /micromark/ },
  history: { check: 'history', kind: 'grows-with-history', advice: /React\.memo/, blames: /"Marked"[^]*"marked"/ },
  layout: { check: 'history', kind: 'grows-with-history', advice: /content-visibility/ },
  slow: { check: 'prose', kind: 'main-thread-blocked', blames: /^\[\[\{[^}]*"name":"Avatar"/ },
  input: { check: 'typing', kind: 'slow-input', blames: /^\[\[\{[^}]*"name":"checkSpelling"/ },
  scroll: { check: 'scrolling', kind: 'scroll-pulled' },
  markup: { check: 'prose', kind: 'markup-flash' },
  stop: { check: 'stop', kind: 'slow-stop' },
};

for (const [fault, { check, kind, advice = /./, blames = /./ }] of Object.entries(FAULTS)) {
  it(`the fault "${fault}" alone gets ${kind}`, async () => {
    const result = await audit([app.address(`faults=${fault}`), '--check', check]);
    assert.deepEqual([result.status, kindsOf(result)], [0, [kind]], result.stdout);
    const [{ code, libraries, advice: given }] = result.findings;
    assert.match(given, advice);
    assert.match(JSON.stringify([code, libraries]), blames);
  });
}

it('with every fix the whole audit finds nothing, and each check has its figure', async () => {
  const { status, stdout, findings, checks } = await audit([app.address()]);
  assert.deepEqual([status, findings, checks.filter(({ ending }) => ending)], [0, [], []], stdout);
  const named = Object.fromEntries(checks.map((check) => [check.name, check]));
  assert.deepEqual(
    [named.scrolling.scroll_pulls, named.stop.stop_ms !== null, named.history.frame_costs.at(-1).tokens > 50_000],
    [0, true, true],
  );
});

it('all the faults together each get their finding, in a report that fits a phone', async (test) => {
  const faults = Object.keys(FAULTS).filter((fault) => fault !== 'layout');
  const result = await audit([app.address(`faults=${faults}`), '--check', 'mixed,prose,typing,scrolling,stop,history']);
  const missed = faults.filter((fault) => !kindsOf(result).includes(FAULTS[fault].kind));
  assert.deepEqual([result.status, missed], [0, []], result.stdout);
  const browser = await launchChromium();
  test.after(() => browser.close());
  await checkReport(browser, join(result.folder, 'report.html'));
});

it('a page that freezes ends that check with a finding that names the code, and the audit goes on', async () => {
  const flags = ['--check', 'table,stop', '--timeout', '12'];
  const { status, stdout, findings, checks, left } = await audit([app.address('faults=freeze'), ...flags]);
  assert.deepEqual(
    [status, left, checks.map(({ ending }) => Object.keys(ending ?? {}))],
    [0, [], [['froze'], []]],
    stdout,
  );
  const [{ name, file }] = findings[0].code;
  assert.deepEqual([name, file], ['callback of useLayoutEffect', 'renderers.jsx']);
});

it('--against fails a build that has a new fault, and passes one that keeps an old one', async () => {
  const against = (baseline) =>
    audit([app.address('faults=length'), '--against', app.address(baseline), '--check', 'table']);
  const worse = await against('');
  assert.match(worse.verdict, /^With a long table, the cost of a frame rose/);
  assert.deepEqual([worse.status, (await against('faults=length')).status], [1, 0]);
});
