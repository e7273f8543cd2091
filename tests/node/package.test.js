import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../support/server.js';
import { CHAT_ENDING, chatEvent } from '../support/streams.js';

const TARBALL = join(ROOT, 'dist/streamgauge.tgz');

function assertPasses(tool, args) {
  const { status, stdout, stderr } = spawnSync(join(ROOT, 'tests/node_modules/.bin', tool), args, { encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
}

test('publint passes the package', () => assertPasses('publint', ['run', TARBALL, '--strict']));

test('its types resolve wherever it can be imported', () => assertPasses('attw', [TARBALL, '--profile', 'esm-only']));

function assertGzipsWithin(file, most) {
  const { length } = gzipSync(readFileSync(join(ROOT, 'dist', file)), { level: 9 });
  assert.ok(length <= most, `${file} is ${length} bytes of gzip`);
}

test('the loader stays within 5 kB', () => assertGzipsWithin('npm/index.js', 5000));

test('the whole script meets its target of 130 kB', { todo: 'missed: see Size in docs/benchmarks.md' }, () =>
  assertGzipsWithin('streamgauge.js', 130_000),
);

test('the whole script does not grow unnoticed meanwhile', () => assertGzipsWithin('streamgauge.js', 220_000));

test('without a DOM the gauge is inert', async () => {
  const native = globalThis.fetch;
  const gauge = (await import(join(ROOT, 'dist/npm/index.js'))).install({ persist: true });
  const stream = new ReadableStream();
  gauge.begin().end();
  gauge.task().end();
  assert.equal(gauge.track(stream), stream);
  assert.equal(await gauge.wrap(async () => 'passed on')('/'), 'passed on');
  assert.deepEqual(
    [await gauge.ready, gauge.records(), gauge.export('csv'), globalThis.fetch],
    [false, [], '', native],
  );
});

test('the engine makes a record from plain data in Node and in a Worker', async () => {
  const engine = pathToFileURL(join(ROOT, 'dist/npm/engine.js')).href;
  async function replay({ engine, inputs }) {
    const lines = [];
    const host = new Proxy(
      { makeReader: undefined, record: (line) => lines.push(line) },
      { get: (own, name) => (name in own ? own[name] : () => {}) },
    );
    const settings = {
      labels: '',
      keepText: true,
      salt: ['', 'app'],
      sampleRate: 1,
      timeline: true,
      debug: false,
      seed: 'a',
      fromScreen: false,
    };
    const { handle } = (await (await import(engine)).loadEngine())(settings, host);
    for (const [at, input] of inputs) handle(input, at);
    return lines.map((line) => JSON.parse(line));
  }
  const request = {
    id: 1,
    start: 0,
    epoch: 0,
    transport: 'fetch',
    method: 'POST',
    url: 'http://a.test/',
    headers: [],
    about: '',
    matched: false,
    wrapped: false,
    draw: 0,
  };
  const inputs = [
    [0, { request }],
    [30, { on: [1, { head: [200, [['content-type', 'text/event-stream']]] }] }],
    [80, { on: [1, { bytes: new TextEncoder().encode(chatEvent({ content: 'High tide' }) + CHAT_ENDING) }] }],
    [90, { on: [1, 'closed'] }],
    [90, 'tick'],
  ];
  const records = await replay({ engine, inputs });
  assert.deepEqual(
    records.map(({ first_answer_ms, text }) => [first_answer_ms, text.answer]),
    [[80, 'High tide']],
  );
  const source = `const { parentPort, workerData } = require('node:worker_threads'); (${replay})(workerData).then((records) => parentPort.postMessage(records));`;
  assert.deepEqual(await once(new Worker(source, { eval: true, workerData: { engine, inputs } }), 'message'), [
    records,
  ]);
});
