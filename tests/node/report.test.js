// streamgauge/report as JavaScript calls it. The statistics themselves are tested in crate/tests/report.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compare, parseLog, summarize, toOtlp, toTrace } from '../../dist/npm/report.js';
import { makeRecords, samplePath, sampleRecords, toJsonl } from '../support/logs.js';

test('the schema 1 sample opens, as JSONL, as CSV and as a spreadsheet saved it', () => {
  for (const ending of ['jsonl', 'csv', 'calc-en.csv']) {
    assert.deepEqual(parseLog(readFileSync(samplePath(ending), 'utf8')), sampleRecords(), ending);
  }
  assert.deepEqual(parseLog(readFileSync(samplePath('calc-de.csv'), 'utf16le')), sampleRecords());
  assert.deepEqual(parseLog(''), []);
});

test('an older record has null for later fields, and is written back as it was', () => {
  const [record] = parseLog(readFileSync(samplePath(), 'utf8'));
  const { page, trace, found_by, perceived_ms, server_timing } = record;
  assert.deepEqual([page, trace, found_by, perceived_ms, server_timing], [null, null, null, null, null]);
  record.page = '/chat';
  assert.deepEqual(JSON.parse(JSON.stringify(record)), { ...sampleRecords()[0], page: '/chat' });
  assert.equal(summarize([record], { since: '2026-01-15', minMeasured: 1 })[0].metrics.perceived_ms.p75, 329.4);
});

test('unknown fields are kept, and can be grouped by', () => {
  const records = makeRecords(3, (index) => ({ geo: { country: index ? 'NO' : 'JP' }, ['__proto__']: { a: 1 } }));
  const read = parseLog(toJsonl(records));
  assert.deepEqual(read, records);
  const groups = summarize(read, { groupBy: ['geo.country'] });
  assert.deepEqual(
    groups.map(({ key, requests }) => [key['geo.country'], requests]),
    [
      ['JP', 1],
      ['NO', 2],
    ],
  );
});

test('a summary is plain data with the options applied', () => {
  const records = makeRecords(5, (index) => ({
    first_visible_ms: 100 * index,
    task: { id: `task-${index}`, attempt: 1, useful_ms: null, accepted: index > 2 },
  }));
  const [group, ...others] = summarize(records, {
    groupBy: ['labels.region'],
    warmup: 1,
    targets: { first_visible_ms: 300, decode_tps: undefined },
    prices: { small: { input: 1000, output: 2000 } },
  });
  assert.deepEqual([group.key, others], [{ 'labels.region': 'eu' }, []]);
  const { n, min, p50, max, unstable } = group.metrics.first_visible_ms;
  assert.deepEqual([n, min, p50, max, unstable], [4, 100, 250, 400, ['p50', 'p90', 'p95', 'p99']]);
  assert.deepEqual([group.within_targets, group.cost_per_accepted_task], [0.75, 2.6]);
  assert.deepEqual(summarize([], null), []);
});

test('records that lack fields are taken as not having measured them', () => {
  const bare = makeRecords(3).map(({ schema, id, started_at, outcome, end_ms }) => ({
    schema,
    id,
    started_at,
    outcome,
    end_ms,
    first_visible_ms: undefined,
    decode_tps: NaN,
  }));
  assert.deepEqual(Object.keys(summarize(bare)[0].metrics), ['end_ms']);
  assert.deepEqual(compare(bare, bare).metrics.end_ms.interval, [1, 1]);
  assert.equal(toOtlp(bare).resourceSpans[0].scopeSpans[0].spans.length, 3);
  assert.equal(toTrace(bare).traceEvents.filter(({ name }) => name === 'request').length, 3);
});

test('a mistake throws an error that names it, and the next call works', () => {
  const records = makeRecords(3);
  assert.throws(() => parseLog(`${toJsonl(records)}{"schema":`), /^Error: line 4: the JSON ends early/);
  assert.throws(() => parseLog(Buffer.from('')), /takes a log's text/);
  assert.throws(() => summarize(toJsonl(records)), /records must be an array/);
  assert.throws(() => summarize([records[0], undefined]), /records\[1\]: the record is null/);
  assert.throws(() => compare(records, [{ ...records[0], end_ms: '5' }]), /b\[0\]: end_ms is the text "5"/);
  assert.throws(() => summarize(records, { groupby: [] }), /unknown field `groupby`/);
  assert.throws(() => summarize(records, { warmup: -1 }), /options: warmup/);
  assert.throws(() => summarize(records, { prices: { small: { input: 1 } } }), /prices.small: missing field `output`/);
  assert.throws(() => toOtlp([{ id: 'still open' }]), /records\[0\]: not a streamgauge record/);
  assert.equal(summarize(records)[0].requests, 3);
});
