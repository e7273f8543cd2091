import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare, summarize, toOtlp, toTrace } from '../../dist/npm/report.js';
import {
  COMMAND, makeRecords, samplePath, sampleRecords, scratchFolder, streamgauge, toJsonl,
} from '../support/logs.js';

const cwd = scratchFolder();
const run = (line, input) => streamgauge(line.split(' '), { cwd, input });

const fast = makeRecords(21, (index) => ({ first_visible_ms: 500 + 10 * index }));
const slow = makeRecords(21, (index) => ({ id: `slow-${index}`, first_visible_ms: 1000 + 20 * index }));
writeFileSync(join(cwd, 'fast.jsonl'), toJsonl(fast));
writeFileSync(join(cwd, 'slow.jsonl'), toJsonl(slow));

test('its JSON is what the functions return', () => {
  assert.deepEqual(JSON.parse(run('report fast.jsonl slow.jsonl --format json').stdout), summarize([...fast, ...slow]));
  assert.deepEqual(JSON.parse(run('compare fast.jsonl slow.jsonl --format json').stdout), compare(fast, slow));
  assert.deepEqual(JSON.parse(run('otlp fast.jsonl').stdout), toOtlp(fast));
  assert.deepEqual(JSON.parse(run('trace fast.jsonl').stdout), toTrace(fast));

  const flags = '--group-by model,labels.region --where load=alone --warmup 1 --price small=2,8,0.5 --format json';
  const prices = { small: { input: 2, output: 8, cached: 0.5 } };
  const options = { groupBy: ['model', 'labels.region'], where: { load: 'alone' }, warmup: 1, prices };
  const printed = run(`report - ${flags}`, readFileSync(samplePath('calc-de.csv')));
  assert.deepEqual(JSON.parse(printed.stdout), summarize(sampleRecords(), options));
});

test('tables show the figures', () => {
  assert.match(run('report fast.jsonl').stdout, /^first_visible_ms +21 +500 +600 +680\* +690\* +698\* +700$/m);
  assert.match(run('report fast.jsonl --all --format markdown').stdout, /^\| answer_words \| 21 \| 38 \|/m);
  assert.match(
    run('compare fast.jsonl slow.jsonl').stdout,
    /^first_visible_ms +21, 21 +600 +1200 +2 +1\.\d+ to 2\.\d+ +worse +100% more waiting, 50% slower$/m,
  );
});

test('a missed target exits with 1, and says which', () => {
  const cases = [
    ['report fast.jsonl --target first_visible_ms.p95=1000', 0, /^$/],
    ['report slow.jsonl --target first_visible_ms.p95=1000', 1, /p95 is 1380 \(unstable\), and must be at most 1000/],
    ['report fast.jsonl --target normalized_tps.p50=1', 1, /was not measured/],
    ['report fast.jsonl --target end_ms.max=9999 --warmup 99', 1, /No request is left/],
    ['compare fast.jsonl slow.jsonl --target first_visible_ms.ratio=1.1', 1, /ratio is 2,/],
    ['compare slow.jsonl fast.jsonl --target first_visible_ms.ratio=1.1 --target first_visible_ms.p95=1000', 0, /^$/],
  ];
  for (const [line, status, complaint] of cases) {
    const result = run(line);
    assert.equal(result.status, status, line);
    assert.match(result.stderr, complaint);
    assert.match(result.stdout, /Timing boundaries/);
  }
});

test('bad input exits with 2 and one line that names the cause', () => {
  writeFileSync(join(cwd, 'cut.jsonl'), toJsonl(fast).slice(0, -20));
  const cases = [
    ['report fast.jsonl cut.jsonl', 'cut.jsonl: line 21: the JSON ends early'],
    ['report absent.jsonl', 'absent.jsonl: no such file'],
    ['report .', '.: a folder, not a file'],
    ['report -', 'standard input: there are no records'],
    ['report', 'report needs a file'],
    ['compare fast.jsonl', 'compare takes two files'],
    ['summary fast.jsonl', 'The command is report, compare'],
    ['report fast.jsonl --targets x', "Unknown option '--targets'"],
    ['report fast.jsonl --format xml', '--format is table, markdown or json'],
    ['report fast.jsonl --target end_ms.p95=1s', '--target is written like'],
    ['report fast.jsonl --target ttft.p95=1', '"ttft.p95" is no target'],
    ['compare fast.jsonl slow.jsonl --group-by model', 'compare does not take --group-by'],
  ];
  for (const [line, cause] of cases) {
    const { status, stdout, stderr } = run(line, '');
    assert.deepEqual([status, stdout, stderr.split('\n').length], [2, '', 2], line);
    assert.ok(stderr.startsWith(`streamgauge: ${cause}`), stderr);
  }
});

test("a log's text cannot command the terminal", () => {
  const model = 'a\u001b[2J\u009b31m\u007f\u202eb';
  const log = toJsonl(makeRecords(1, () => ({ model })));
  const outputs = ['report - --target end_ms=1', 'report - --format markdown', 'report - --format json', 'trace -'];
  const printed = outputs.map((line) => run(line, log));
  printed.push(run('report -', toJsonl(makeRecords(1, () => ({ end_ms: model })))));
  for (const { stdout, stderr } of printed) {
    assert.match(stdout + stderr, /u009b31m/);
    assert.doesNotMatch((stdout + stderr).replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
  }
  assert.equal(JSON.parse(printed[2].stdout)[0].key.model, model);
});

test('it runs as a program, waits for a slow pipe, and explains itself', async () => {
  const child = spawn(COMMAND, ['report', '-']);
  const log = toJsonl(fast);
  child.stdin.write(log.slice(0, 3000));
  await sleep(500);
  child.stdin.end(log.slice(3000));
  assert.match(await text(child.stdout), /Requests +21,/);
  assert.match(run('report --help').stdout, /--target NAME=LIMIT/);
  assert.match(run('--version').stdout, /^\d+\.\d+\.\d+\n$/);
});
