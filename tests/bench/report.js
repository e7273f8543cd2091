// `streamgauge report` on a million records with their timelines. The target: under 60 s and 1 GB.
// The log takes about 6 GB of the temporary folder while this runs. RECORDS=100000 makes it smaller.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, sampleRecords, scratchFolder } from '../support/logs.js';

const RECORDS = Number(process.env.RECORDS ?? 1_000_000);
const SHAPES = 5000;

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const tenth = (value) => Math.round(value * 10) / 10;
const [plain, refused, , buffered] = sampleRecords();

/** A request of 50 to 800 tokens. Its timelines have a point a token, up to the 200 that the kit keeps. */
function shape(index) {
  if (index % 50 === 0) return { ...refused, task: null };
  const [first, rate, tokens] = [200 + 2000 * random() ** 3, 20 + 100 * random(), 50 + Math.floor(750 * random())];
  const [length, points] = [(1000 * tokens) / rate, Math.min(tokens, 200)];
  const timeline = (from) =>
    Array.from({ length: points }, (_, at) => [tenth(from + (length * at) / (points - 1)), Math.round((4 * tokens * (at + 1)) / points)]);
  return {
    ...(index % 10 === 1 ? buffered : plain),
    model: `model-${index % 3}`,
    concurrent: index % 17 ? 1 : 2,
    first_token_ms: tenth(first),
    first_answer_ms: tenth(first),
    first_visible_ms: tenth(first + 16),
    last_answer_ms: tenth(first + length),
    last_visible_ms: tenth(first + length + 16),
    end_ms: tenth(first + length + 5),
    output_tokens: tokens,
    answer_tokens: tokens,
    answer_chars: 4 * tokens,
    decode_tps: tenth(rate),
    visible_tps: tenth(rate),
    timeline: { arrival: timeline(first), visible: timeline(first + 16) },
  };
}

function writeLog(path) {
  const unique = { id: undefined, started_at: undefined, prompt_hash: undefined, labels: undefined };
  const tails = Array.from({ length: SHAPES }, (_, index) => JSON.stringify({ ...shape(index), ...unique }).slice(1));
  const file = openSync(path, 'w');
  for (let index = 0; index < RECORDS; index++) {
    const head = JSON.stringify({
      id: `request-${index}`,
      started_at: new Date(Date.UTC(2026, 0, 1) + index * 80).toISOString(),
      prompt_hash: index.toString(16).padStart(64, '0'),
      labels: { region: 'eu', visit: `visit-${index >> 2}` },
    });
    writeSync(file, `${head.slice(0, -1)},${tails[index % SHAPES]}\n`);
  }
  closeSync(file);
}

const log = join(scratchFolder(), 'log.jsonl');
writeLog(log);

const tellUsage = 'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';
const started = performance.now();
const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', tellUsage, COMMAND, 'report', log, '--format', 'json']);
const seconds = (performance.now() - started) / 1000;
assert.equal(status, 0, stderr.toString());
assert.equal(JSON.parse(stdout).reduce((sum, group) => sum + group.requests, 0), RECORDS);

const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
const megabytes = (maxRSS * 1024) / 1e6;
console.log(`${RECORDS.toLocaleString('en')} records, ${(statSync(log).size / 1e9).toFixed(2)} GB of JSONL`);
console.log(`time         ${seconds.toFixed(1)} s, with ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU (target 60 s)`);
console.log(`peak memory  ${megabytes.toFixed(0)} MB (target 1,000 MB)`);
if (seconds >= 60 || megabytes >= 1000) {
  console.log('MISSED');
  process.exitCode = 1;
}
