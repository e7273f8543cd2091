// The files of sql/, in the real engines, against the report's own figures.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { runSql, sql } from '../support/databases.js';
import { agentTurn, makeRecords, sampleRecords, scratchFolder, streamgauge, toJsonl } from '../support/logs.js';

const METRICS = {
  perceived: 'perceived_ms',
  first_token: 'first_token_ms',
  first_visible: 'first_visible_ms',
  last_visible: 'last_visible_ms',
  decode: 'decode_tps',
};

const scattered = (index, prime) => ((index * prime) % 30_000) / 10;
const finding = (kind, cost_ms) => ({ ...sampleRecords()[3].findings[0], kind, cost_ms });
const FINDINGS = [
  [],
  [finding('whole-body', 900.5)],
  [finding('queued', 20), finding('queued', 30)],
  [finding('bursty', null)],
];

const records = makeRecords(3000, (index) => ({
  started_at: new Date(Date.UTC(2026, 0, 14, 20) + index * 60_000).toISOString(),
  model: index % 97 ? ['large', 'small'][index % 2] : null,
  concurrent: index % 3 ? 1 : 2,
  outcome: index % 7 ? 'complete' : ['error', 'truncated', 'aborted', 'settled'][index % 4],
  background: index % 11 === 0,
  resumed: index % 31 === 0,
  sample_rate: index % 5 ? 1 : 0.1,
  input_delay_ms: index % 17 ? scattered(index, 131) : null,
  first_token_ms: scattered(index, 541),
  first_visible_ms: index % 13 ? scattered(index, 7919) : null,
  last_visible_ms: 3000 + scattered(index, 997),
  decode_tps: index % 19 ? scattered(index, 41) : null,
  findings: FINDINGS[index % 9] ?? [],
  // The first half is an older log.
  ...(index >= 1500 && {
    page: '/chat',
    perceived_ms: index % 13 && index % 17 ? scattered(index, 613) : null,
    trace: index % 2 ? null : { trace_id: '4b'.repeat(16), span_id: '7a'.repeat(8) },
    server_timing: { db: 12.5 },
  }),
}));

const cwd = scratchFolder();
mkdirSync(join(cwd, 'logs'));
writeFileSync(
  join(cwd, 'logs/2026-01-15.jsonl.gz'),
  gzipSync(toJsonl([...sampleRecords(), ...records.slice(0, 1500)])),
);
writeFileSync(join(cwd, 'logs/2026-01-16.jsonl'), `${toJsonl(records.slice(1400))}{"schema":1,"id":"torn","sta`);
const report = (groupBy) =>
  JSON.parse(
    streamgauge(['report', 'logs', '--group-by', groupBy, '--format', 'json'], { cwd, maxBuffer: 1e8 }).stdout,
  );

const rounded = (value) =>
  JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === 'number' ? Number(inner.toFixed(6)) : inner));

// ClickHouse is loaded twice, as an hourly job would load a day's file.
for (const [engine, setUp] of [
  ['clickhouse', ['table', 'load', 'load']],
  ['duckdb', ['table']],
]) {
  test(`${engine} gives the report's figures from a log with copies, older records and a torn line`, () => {
    const results = runSql(
      engine,
      [...setUp, 'summary', 'findings'].map((name) => sql(`${engine}/${name}`)),
      cwd,
    );
    const [summary, findings] = results.slice(-2).map(({ rows }) => rows);

    const expected = report('day,model,load').map(
      ({ key, requests, estimated_requests, failures, aborted, measured, metrics }) => {
        const figures = Object.entries(METRICS).map(([column, name]) => [
          column,
          ['p50', 'p75', 'p95', 'p99'].map((p) => metrics[name]?.[p] ?? null),
        ]);
        return { ...key, requests, estimated_requests, failures, aborted, measured, ...Object.fromEntries(figures) };
      },
    );
    for (const row of summary) for (const column of Object.keys(METRICS)) row[column] ??= [null, null, null, null];
    assert.ok(expected.length >= 18);
    assert.deepEqual(rounded(summary), rounded(expected));

    const totals = report('').flatMap((group) => group.findings);
    assert.deepEqual(
      findings.map(({ kind }) => kind),
      ['whole-body', 'queued', 'block-buffer', 'bursty'],
    );
    for (const { kind, requests, total_cost_ms } of findings) {
      const sum = (field) =>
        totals.filter((total) => total.kind === kind).reduce((all, total) => all + total[field], 0);
      assert.deepEqual([requests, total_cost_ms ?? 0], [sum('requests'), sum('total_cost_ms')], kind);
    }
  });
}

const released = (name) => readFileSync(new URL(`../fixtures/sql/0.1.0/${name}.sql`, import.meta.url), 'utf8');

/** A folder whose logs are an older one, and one with an answered turn, its copy, a failed turn and a title. */
function folderWithTurns() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'logs'));
  const older = makeRecords(1, () => ({ started_at: '2026-01-14T09:00:00.000Z' }));
  const answered = agentTurn('a', 1).map((record) => ({ ...record, browser: 'Firefox 140', dom_nodes: 412 }));
  const title = {
    ...answered[2],
    id: 'title',
    background: true,
    outcome: 'error',
    turn: { ...answered[2].turn, step: 4 },
  };
  const log = [...older, ...answered, ...answered, title, ...agentTurn('b', 2).slice(0, 2)];
  writeFileSync(join(folder, 'logs/2026-01-15.jsonl'), toJsonl(log));
  return folder;
}

for (const [engine, state, setUp] of [
  ['clickhouse', 'new', [sql('clickhouse/table'), sql('clickhouse/load')]],
  [
    'clickhouse',
    'migrated',
    [released('clickhouse/table'), ...['load', 'migrate', 'migrate', 'load'].map((name) => sql(`clickhouse/${name}`))],
  ],
  ['duckdb', 'new', [sql('duckdb/table')]],
  ['duckdb', 'migrated', [released('duckdb/table'), sql('duckdb/table')]],
]) {
  test(`${engine} counts turns, in a ${state} table`, () => {
    const added = "SELECT DISTINCT browser, dom_nodes FROM streamgauge_records WHERE turn.id = 'a'";
    const [days, columns] = runSql(engine, [...setUp, sql(`${engine}/turns`), added], folderWithTurns()).slice(-2);
    const medians = days.rows.map((row) =>
      Object.values(row).map((value) => (Array.isArray(value) ? value[0] : value)),
    );
    assert.deepEqual(medians, [
      ['2026-01-14', 1, 1, 0, 0, 329.4, null, null, null],
      ['2026-01-15', 2, 5, 1, 0, 1100, 9000, 10_000, 7600],
    ]);
    assert.deepEqual(columns.rows, [{ browser: 'Firefox 140', dom_nodes: 412 }]);
  });
}

test("ClickHouse's migration keeps every value of the released table, and gives the columns of a new one", () => {
  const types = "SELECT name, type FROM system.columns WHERE table = 'streamgauge_records' ORDER BY name";
  const all = 'SELECT * FROM streamgauge_records FINAL ORDER BY id, started_at';
  const steps = [released('clickhouse/table'), sql('clickhouse/load'), all, sql('clickhouse/migrate'), all, types];
  const [, , before, , after, migrated] = runSql('clickhouse', steps, folderWithTurns()).map(({ rows }) => rows);
  const shapedLike = (old, value) =>
    old && typeof old === 'object' && !Array.isArray(old)
      ? Object.fromEntries(Object.keys(old).map((key) => [key, shapedLike(old[key], value[key])]))
      : value;
  assert.equal(before.length, 7);
  assert.deepEqual(
    after.map((row, index) => shapedLike(before[index], row)),
    before,
  );
  assert.deepEqual(migrated, runSql('clickhouse', [sql('clickhouse/table'), types], scratchFolder())[1].rows);
});

test('ClickHouse parses the replicated form, which needs a cluster to run', () => {
  const statements = sql('clickhouse/cluster')
    .split(';')
    .filter((statement) => statement.trim());
  const parsed = runSql(
    'clickhouse',
    statements.map((statement) => `SELECT formatQuerySingleLine($$${statement}$$) AS sql`),
    cwd,
  );
  const [layout] = /PARTITION BY[^;]*/.exec(sql('clickhouse/table'));
  assert.ok(parsed[0].rows[0].sql.endsWith(layout.replace('\n', ' ')), parsed[0].rows[0].sql);
  assert.match(parsed[1].rows[0].sql, /Distributed\(.*cityHash64\(id\)\)/);
});
