// The files of sql/ on ten million records. A fiftieth of them is loaded from JSONL, which gives the rate of loading;
// the engine then copies those to 49 more days, with new ids. RECORDS=1000000 does less.

import assert from 'node:assert/strict';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runSql, sql } from '../support/databases.js';
import { writeLog } from '../support/large-log.js';
import { scratchFolder } from '../support/logs.js';

const RECORDS = Number(process.env.RECORDS ?? 10_000_000);
const DAYS = 50;
const LOADED = RECORDS / DAYS;

const cwd = scratchFolder();
mkdirSync(join(cwd, 'logs'));
writeLog(join(cwd, 'logs/log.jsonl'), 'jsonl', LOADED);

/** Real ids are random, and real times do not repeat, so neither may compress away. */
const VARIED = [
  'input_delay_ms',
  'first_token_ms',
  'first_answer_ms',
  'first_visible_ms',
  'last_visible_ms',
  'end_ms',
  'headers_ms',
  'first_byte_ms',
  'last_answer_ms',
  'first_sentence_ms',
  'perceived_ms',
  'decode_tps',
  'e2e_tps',
  'prefill_tps',
  'visible_tps',
  'visible_wps',
  'itl_ms',
];
const varied = (random) => VARIED.map((name) => `round(${name} + 100 * ${random(name)}, 1) AS ${name}`).join(', ');
const laterDays = Array.from({ length: DAYS - 1 }, (_, index) => index + 1);

const ENGINES = {
  clickhouse: {
    load: [sql('clickhouse/table'), sql('clickhouse/load')],
    copy: (
      day,
    ) => `INSERT INTO streamgauge_records SELECT * REPLACE (hex(rand64(1)) AS id, hex(randomString(12)) AS request_id,
      addDays(started_at, ${day}) AS started_at, ${varied((name) => `randCanonical('${name}')`)})
      FROM (FROM streamgauge_records SELECT * WHERE toDate(started_at) = '2026-01-01')`,
    size: "SELECT sum(bytes_on_disk) AS bytes FROM system.parts WHERE active AND table = 'streamgauge_records'",
  },
  duckdb: {
    load: [sql('duckdb/table').replace('VIEW streamgauge_records', 'TABLE streamgauge_records')],
    copy: (
      day,
    ) => `INSERT INTO streamgauge_records SELECT * REPLACE (hex(hash(random())) AS id, md5(random()::TEXT)[:24] AS request_id,
      started_at + INTERVAL ${day} DAY AS started_at, ${varied(() => 'random()')})
      FROM streamgauge_records WHERE started_at < '2026-01-02'`,
    size: 'CHECKPOINT',
  },
};

for (const [engine, { load, copy, size }] of Object.entries(ENGINES)) {
  const queries = [size, sql(`${engine}/summary`), sql(`${engine}/findings`)];
  const results = runSql(engine, [...load, ...laterDays.map(copy), ...queries], cwd);
  const [sized, summary, findings] = results.slice(-3);
  assert.equal(
    summary.rows.reduce((sum, row) => sum + row.requests, 0),
    RECORDS,
  );
  const bytes = engine === 'duckdb' ? statSync(join(cwd, 'records.duckdb')).size : sized.rows[0].bytes;
  console.log(
    `${engine}, ${RECORDS.toLocaleString('en')} records: loads ${Math.round(LOADED / results[load.length - 1].seconds)} a second,`,
    `${Math.round(bytes / RECORDS)} bytes each, summary ${summary.seconds.toFixed(1)} s, findings ${findings.seconds.toFixed(1)} s.`,
  );
}
