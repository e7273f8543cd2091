// `streamgauge report` on a million records with their timelines. The target for JSONL: 20 s and 449 MB.
// Each log takes about 6 GB of the temporary folder while it is read. RECORDS=100000 or FORMATS=jsonl does less.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeLog } from '../support/large-log.js';
import { COMMAND, scratchFolder } from '../support/logs.js';

const RECORDS = Number(process.env.RECORDS ?? 1_000_000);
const TELL_USAGE = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function measure(args, output) {
  const started = performance.now();
  const run = spawnSync(process.execPath, ['--import', TELL_USAGE, COMMAND, ...args], {
    stdio: ['ignore', output, 'pipe'],
  });
  const seconds = (performance.now() - started) / 1000;
  assert.equal(run.status, 0, run.stderr.toString());
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.stderr);
  const [megabytes, cpu] = [(maxRSS * 1024) / 1e6, (userCPUTime + systemCPUTime) / 1e6];
  const figures = `${seconds.toFixed(1)} s (CPU ${cpu.toFixed(1)} s), peak memory ${megabytes.toFixed(0)} MB.`;
  return { stdout: run.stdout, seconds, megabytes, figures };
}

for (const format of process.env.FORMATS?.split(',') ?? ['jsonl', 'csv']) {
  const log = join(scratchFolder(), `log.${format}`);
  writeLog(log, format, RECORDS);
  const { stdout, seconds, megabytes, figures } = measure(['report', log, '--format', 'json'], 'pipe');
  assert.equal(
    JSON.parse(stdout).reduce((sum, group) => sum + group.requests, 0),
    RECORDS,
  );
  console.log(
    `report, ${RECORDS.toLocaleString('en')} records, ${(statSync(log).size / 1e9).toFixed(1)} GB of ${format}: ${figures}`,
    format === 'jsonl' ? `Target, 20 s and 449 MB: ${seconds <= 20 && megabytes <= 449 ? 'met' : 'MISSED'}` : '',
  );
  if (format === 'jsonl') console.log(`  as a page: ${measure(['report', log, '--format', 'html'], 'ignore').figures}`);
  rmSync(log);
}

for (const [command, records] of [
  ['otlp', 0.3 * RECORDS],
  ['trace', 0.03 * RECORDS],
]) {
  const log = join(scratchFolder(), 'log.jsonl');
  writeLog(log, 'jsonl', records);
  console.log(`${command}, ${records.toLocaleString('en')} records: ${measure([command, log], 'ignore').figures}`);
  rmSync(log);
}
