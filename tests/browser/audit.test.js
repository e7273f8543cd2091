// `streamgauge audit`, briefly. tests/audit tries each fault.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, it } from 'node:test';
import { audit, startChatApp } from '../support/audit.js';
import { streamgauge } from '../support/logs.js';
import { argumentsOf, snippet } from '../support/manual.js';
import { startSimulatedModel } from '../support/model.js';
import { chatBody, newFolder } from '../support/probe.js';
import { startServer } from '../support/server.js';
import { chatStream, words } from '../support/streams.js';

let model;
let app;
before(async () => (app = await startChatApp((model = await startSimulatedModel()).url)));
after(() => (app.close(), model.close()));

it('names a slow component with its file and line, saves the profile, and exits with 0', async () => {
  const command = snippet('docs/audit.md', 'Run the audit', 'sh', {
    'http://localhost:3000': app.address('faults=slow'),
  });
  const { status, stderr, outcome, findings, folder, records } = await audit([
    ...argumentsOf('audit', command),
    '--check',
    'prose',
  ]);
  assert.deepEqual([status, outcome, records.length], [0, 'passed', 1], stderr);
  const [{ kind, code, profile }] = findings;
  // The component spins by the clock, so its CPU time grows if other tests give up the CPU meanwhile.
  assert.match(kind, /^(main-thread-blocked|dropped-frames|grows-with-length)$/);
  const source = readFileSync(new URL('../pages/audit/avatar.jsx', import.meta.url), 'utf8').split('\n');
  assert.deepEqual([code[0].name, code[0].file], ['Avatar', 'avatar.jsx']);
  assert.match(source[code[0].line - 1], /const Avatar =/);
  assert.ok(JSON.parse(readFileSync(join(folder, profile))).samples.length > 1000);
  assert.match(readFileSync(join(folder, 'report.html'), 'utf8'), /Fix this first[^]*avatar\.jsx:/);
});

it('stops after one prompt if the app has another model, and says how to connect it', async (test) => {
  const server = await startServer();
  test.after(() => server.close());
  const backend = server.stream(chatStream(words(12)));
  const { status, outcome, verdict, folder, left } = await audit([server.page(chatBody(backend.url), { kit: false })]);
  assert.deepEqual([status, outcome, backend.log.length, left], [2, 'incomplete', 1, []]);
  assert.match(verdict, /not using the simulated model.*streamgauge model.*OPENAI_BASE_URL/);
  assert.ok(existsSync(join(folder, 'report.html')));
});

it('refuses what it can tell without a browser', () => {
  for (const [flags, cause] of [
    ['--check tables', /no check "tables"/],
    ['--target wait=1', /wait/],
    ['--target perceived_ms.ratio=1.1', /needs --against/],
  ]) {
    const args = ['audit', app.address(), ...flags.split(' '), '--browser', 'none'];
    const { status, stderr } = streamgauge(args, { cwd: newFolder() });
    assert.match(stderr, cause);
    assert.equal(status, 2);
  }
});
