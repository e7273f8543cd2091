// Our exports, read by the makers' own code: OpenTelemetry's protobuf definitions, DevTools and DuckDB.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { DuckDBInstance } from '@duckdb/node-api';
import { analyzeEvents } from '@paulirish/trace_engine/analyze-trace.mjs';
// Later releases of this package no longer carry the definitions.
import definitions from 'otlp-protobuf/build/src/generated/root.js';
import * as conventions from 'semantic-conventions-1.41/incubating';
import { parseLog, summarize, toOtlp, toTrace } from '../../dist/npm/report.js';
import { makeRecords, samplePath, sampleRecords, scratchFolder, toJsonl } from '../support/logs.js';
import { snippet } from '../support/manual.js';

const spansOf = (otlp) => otlp.resourceSpans[0].scopeSpans[0].spans;

test('toOtlp passes through the protobuf definitions with nothing lost', () => {
  const Request = definitions.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
  const otlp = toOtlp(sampleRecords());
  assert.equal(spansOf(otlp).length, 7);
  for (const span of spansOf(otlp)) {
    assert.match(`${span.traceId} ${span.spanId}`, /^[0-9a-f]{32} [0-9a-f]{16}$/);
    assert.equal(new Set(span.attributes.map(({ key }) => key)).size, span.attributes.length);
    // OTLP/JSON departs from protobuf's own JSON in writing ids as hex.
    for (const id of ['traceId', 'spanId']) span[id] = Buffer.from(span[id], 'hex').toString('base64');
  }
  // A field that the definitions lack, or one of the wrong type, would not come back.
  const decoded = Request.decode(Request.encode(Request.fromObject(otlp)).finish());
  const dropEmptyLists = (_, value) => (Array.isArray(value) && value.length === 0 ? undefined : value);
  assert.deepEqual(
    Request.toObject(decoded, { longs: String, bytes: String }),
    JSON.parse(JSON.stringify(otlp, dropEmptyLists)),
  );
});

test('every attribute is one of the conventions 1.41, or ours', () => {
  const official = new Set(
    Object.entries(conventions)
      .filter(([name]) => name.startsWith('ATTR_'))
      .map(([, key]) => key),
  );
  const otlp = toOtlp(sampleRecords());
  const keys = new Set(spansOf(otlp).flatMap((span) => span.attributes.map(({ key }) => key)));
  assert.deepEqual(
    [...keys].filter((key) => !official.has(key) && !key.startsWith('streamgauge.')),
    [],
  );
  assert.equal([...keys].filter((key) => key.startsWith('gen_ai.')).length, 12);
  assert.ok(keys.has('streamgauge.first_visible_ms') && keys.has('streamgauge.labels.region'));
  assert.equal(otlp.resourceSpans[0].scopeSpans[0].schemaUrl, 'https://opentelemetry.io/schemas/1.41.0');
});

test("DevTools' trace engine finds network and screen side by side", async () => {
  const buffered = sampleRecords()[3];
  const { parsedTrace } = await analyzeEvents(toTrace([buffered]).traceEvents);
  const tracks = [...parsedTrace.data.Renderer.processes.values()].flatMap(({ threads }) => [...threads.values()]);
  const slices = ({ entries }) =>
    entries
      .filter(({ dur }) => dur)
      .map(({ name, ts, dur }) => `${name} ${ts}+${dur}`)
      .sort();
  assert.deepEqual(Object.fromEntries(tracks.map((track) => [track.name, slices(track)])), {
    Network: [
      'answer arriving 1300400+1000000',
      'request 0+2300900',
      'stall 1300400+1000000',
      'waiting for the first token 0+1300400',
    ],
    Screen: ['answer appearing 1316900+1000000', 'stall 1316900+1000000', 'waiting for the first text 0+1316900'],
  });
});

async function query(sql) {
  const database = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  return (await (await database.connect()).runAndReadAll(sql)).getRowObjectsJS();
}

test('DuckDB loads the JSONL as it is, and what it writes back can be read', async () => {
  process.chdir(scratchFolder());
  const log = `'${samplePath()}'`;
  assert.deepEqual(
    await query(`SELECT labels.build, render.fluidity, findings[1].kind AS kind FROM ${log} WHERE id = 'sample-4'`),
    [{ build: '007', fluidity: 0.556, kind: 'block-buffer' }],
  );
  await query(`COPY (FROM ${log}) TO 'copy.jsonl'`);
  const [{ content }] = await query("SELECT content FROM read_text('copy.jsonl')");
  assert.deepEqual(summarize(parseLog(content)), summarize(sampleRecords()));
});

test("the DuckDB recipe gives the report's figures", async () => {
  process.chdir(scratchFolder());
  const records = makeRecords(300, (index) => ({
    model: ['large', 'small'][index % 2],
    concurrent: index % 3 ? 1 : 2,
    outcome: index % 7 ? 'complete' : ['error', 'truncated', 'aborted'][index % 3],
    background: index % 11 === 0,
    first_visible_ms: index % 13 ? ((index * 7919) % 10_000) / 10 : null,
  }));
  writeFileSync('log.jsonl', toJsonl(records));
  const rows = await query(snippet('docs/reports.md', 'Query a log in DuckDB', 'sql'));
  assert.equal(rows.length, 4);
  assert.deepEqual(
    rows.map(({ model, loaded, requests, failures, first_visible_p95 }) => [
      model,
      loaded,
      Number(requests),
      Number(failures),
      first_visible_p95.toFixed(6),
    ]),
    summarize(records, { groupBy: ['model'] }).map(({ key, requests, failures, metrics }) => [
      key.model,
      key.load === 'loaded',
      requests,
      failures,
      metrics.first_visible_ms.p95.toFixed(6),
    ]),
  );
});
