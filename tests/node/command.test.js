import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { gzipSync } from 'node:zlib';
import { compare, summarize, toOtlp, toTrace } from '../../dist/npm/report.js';
import {
  COMMAND,
  makeRecords,
  samplePath,
  sampleRecords,
  scratchFolder,
  streamgauge,
  toJsonl,
} from '../support/logs.js';
import { runShell, snippet } from '../support/manual.js';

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
    /^first_visible_ms +21, 21 +600 +1200 +2 +1\.\d+ to 2\.\d+ +worse +2 times as long$/m,
  );
});

test('a missed target exits with 1, and says which', () => {
  const cases = [
    ['report fast.jsonl --target first_visible_ms.p95=1000', 0, /^$/],
    [
      'report slow.jsonl --target first_visible_ms.p95=1000',
      1,
      /p95 is 1.38 s \(unstable\), and must be at most 1.00 s/,
    ],
    ['report fast.jsonl --target normalized_tps.p50=1', 1, /was not measured/],
    ['report fast.jsonl --target end_ms.max=9999 --warmup 99', 1, /No request is left/],
    ['compare fast.jsonl slow.jsonl --target first_visible_ms.ratio=1.1', 1, /ratio is 2 \(from 600 ms to 1.20 s\),/],
    ['compare slow.jsonl fast.jsonl --target first_visible_ms.ratio=1.1 --target first_visible_ms.p95=1000', 0, /^$/],
  ];
  for (const [line, status, complaint] of cases) {
    const result = run(line);
    assert.equal(result.status, status, line);
    assert.match(result.stderr, complaint);
    assert.match(result.stdout, /Timing boundaries/);
  }
});

test('a target is not met by the few requests that were measured', () => {
  const log = toJsonl(makeRecords(20, (index) => index > 0 && { visibility: 'not-found', first_visible_ms: null }));
  const gate = (flags) => run(`report - --target first_visible_ms.p95=1000${flags}`, log);
  assert.deepEqual([gate('').status, gate(' --min-measured 5%').status], [1, 0]);
  assert.match(gate('').stderr, /only 1 of 20 requests were measured/);
});

test('a folder of logs, gzipped, overlapping and still being written, reads as one log', () => {
  mkdirSync(join(cwd, 'logs/older'), { recursive: true });
  writeFileSync(join(cwd, 'logs/older/a.jsonl.gz'), gzipSync(toJsonl(fast.slice(0, 15))));
  writeFileSync(join(cwd, 'logs/b.jsonl'), toJsonl([...fast.slice(10), slow[0]]).slice(0, -20));
  writeFileSync(join(cwd, 'logs/report.html'), '<p>');
  const { status, stdout, stderr } = run('report logs --format json');
  assert.deepEqual([status, JSON.parse(stdout)[0].metrics], [0, summarize(fast)[0].metrics]);
  assert.match(stderr, /^streamgauge: logs.b\.jsonl: line 12: the JSON ends early.* was read\.\n$/);
  assert.match(run('compare logs slow.jsonl').stdout, /^B is worse: .* went from 61\d ms to 1.21 s/m);
  const csv = run('report logs --group-by day --since 2026-01-15T09:31 --until 2026-01-16 --format csv').stdout;
  assert.match(csv, /^day,requests,estimated_requests,.*\n2026-01-15,15,15,[^\n]*\n$/);
});

test('compare --split sets one period of a log against the next', () => {
  const later = slow.map((record) => ({ ...record, started_at: record.started_at.replace('01-15', '01-22') }));
  writeFileSync(join(cwd, 'weeks.jsonl'), toJsonl([...later, ...fast]));
  const { status, stdout } = run('compare weeks.jsonl --split 2026-01-19 --target perceived_ms.ratio=1.1');
  assert.match(stdout, /^Failed: [^]*^B is worse: .* went from 61\d ms to 1.21 s[^]*^A: before 2026-01-19$/m);
  assert.equal(status, 1);
});

test('otlp and trace stream: otlp answers before its input ends, and both wait for a slow reader', async () => {
  const many = makeRecords(400);
  const child = spawn(COMMAND, ['otlp', '-']);
  child.stdin.write(toJsonl(many));
  await once(child.stdout, 'readable');
  child.stdin.end();
  await sleep(200);
  assert.deepEqual(JSON.parse(await text(child.stdout)), toOtlp(many));
  const reversed = many.toReversed();
  const piped = streamgauge(['trace', '-'], { input: toJsonl(reversed), maxBuffer: 1e8 });
  assert.deepEqual(JSON.parse(piped.stdout), toTrace(reversed));
});

test("the manual's reports run", async () => {
  for (const name of ['log.jsonl', 'before.jsonl']) writeFileSync(join(cwd, name), toJsonl(fast));
  writeFileSync(join(cwd, 'after.csv'), readFileSync(samplePath('csv')));
  const { status, stderr } = await runShell(snippet('docs/reports.md', 'Reports', 'sh'), { cwd });
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(readFileSync(join(cwd, 'trace.json'), 'utf8')), toTrace(fast));

  const module = new URL('../../dist/npm/report.js', import.meta.url).href;
  const script = snippet('docs/reports.md', 'Reports', 'js', { 'streamgauge/report': module });
  const input = `const gauge = { records: () => ${JSON.stringify(fast)} };\n${script}`;
  const printed = execFileSync(process.execPath, ['--input-type=module'], { input, encoding: 'utf8' });
  assert.equal(stripVTControlCharacters(printed), '662.5 1\n');
});

test("the manual's targets pass an unchanged log, and fail a slower one", async () => {
  writeFileSync(join(cwd, 'main.jsonl'), toJsonl(fast));
  for (const [records, expected, complaint] of [
    [fast, 0, /^$/],
    [slow, 1, /perceived_ms.ratio is 1\.98/],
  ]) {
    writeFileSync(join(cwd, 'log.jsonl'), toJsonl(records));
    const { status, stderr } = await runShell(snippet('docs/ci.md', 'Choose targets', 'sh'), { cwd });
    assert.match(stderr, complaint);
    assert.equal(status, expected);
  }
});

test('bad input exits with 2 and one line that names the cause', () => {
  writeFileSync(join(cwd, 'cut.jsonl'), `${toJsonl(fast).slice(0, -20)}\n${toJsonl(slow)}`);
  mkdirSync(join(cwd, 'empty'));
  const cases = [
    ['report fast.jsonl cut.jsonl', 'cut.jsonl: line 21: the JSON ends early'],
    ['report absent.jsonl', 'absent.jsonl: no such file'],
    ['report empty', 'empty: the folder has no .jsonl'],
    ['report fast.jsonl --since 01/02/2026', 'since is "01/02/2026", not a date'],
    ['report fast.jsonl --min-measured 90', '--min-measured is a share'],
    ['report -', 'standard input: there are no records'],
    ['report', "missing required argument 'LOG'"],
    ['compare fast.jsonl', 'compare takes two files'],
    ['summary fast.jsonl', "unknown command 'summary'"],
    ['report fast.jsonl --targets=secret', "unknown option '--targets'"],
    ['report fast.jsonl --warmup 1.5', "option '--warmup <N>' argument '1.5' is invalid. It takes a whole number"],
    [
      'report fast.jsonl --format xml',
      "option '--format <FORMAT>' argument 'xml' is invalid. Allowed choices are table,",
    ],
    ['report fast.jsonl --target end_ms.p95=1s', '--target is written like'],
    ['report fast.jsonl --target ttft.p95=1', '"ttft.p95" is no target'],
    ['compare fast.jsonl slow.jsonl --group-by model', "unknown option '--group-by'"],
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
  assert.match(run('report --help').stdout, /--target <NAME=LIMIT>/);
  assert.match(run('--version').stdout, /^\d+\.\d+\.\d+\n$/);
});
