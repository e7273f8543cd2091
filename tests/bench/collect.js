// `streamgauge collect` under load from 32 connections, with records that have their timelines.
// The target: 2,000 records a second on one core, with flat memory. It reads /proc, so it needs Linux.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { startCollector } from '../support/collector.js';
import { writeLog } from '../support/large-log.js';
import { scratchFolder } from '../support/logs.js';

const SECONDS = 15;
const CONNECTIONS = 32;
const TICKS_PER_SECOND = 100;

const sample = join(scratchFolder(), 'log.jsonl');
writeLog(sample, 'jsonl', 1000);
const lines = readFileSync(sample, 'utf8').split(/(?<=\n)/);

for (const batch of [1, 10]) {
  const dir = scratchFolder();
  const { url, pid, kill } = await startCollector({ after() {} }, ['--dir', dir]);
  const megabytes = () => Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1000);
  const bodies = Array.from({ length: lines.length / batch }, (_, at) =>
    Buffer.from(lines.slice(at * batch, (at + 1) * batch).join('')),
  );
  const agent = new Agent({ keepAlive: true });
  const post = (body) =>
    new Promise((resolve) =>
      request(url, { method: 'POST', agent }, (reply) => resolve(reply.resume().statusCode)).end(body),
    );

  let [requests, bytes] = [0, 0];
  const memory = [];
  const sampling = setInterval(() => memory.push(megabytes()), (SECONDS * 1000) / 5.1);
  const started = performance.now();
  await Promise.all(
    Array.from({ length: CONNECTIONS }, async () => {
      while (performance.now() - started < SECONDS * 1000) {
        const body = bodies[requests++ % bodies.length];
        bytes += body.length;
        assert.equal(await post(body), 204);
      }
    }),
  );
  const seconds = (performance.now() - started) / 1000;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15).map(Number);
  clearInterval(sampling);
  await kill();
  assert.equal(
    readdirSync(dir).reduce((sum, name) => sum + statSync(join(dir, name)).size, 0),
    bytes,
  );

  const [rate, perCore] = [seconds, (user + system) / TICKS_PER_SECOND].map((time) =>
    Math.round((requests * batch) / time),
  );
  console.log(
    `${batch} a request: ${rate} records a second, ${perCore} a second of CPU. Memory in MB: ${memory.join(', ')}.`,
    `Target, 2,000: ${Math.min(rate, perCore) >= 2000 ? 'met' : 'MISSED'}`,
  );
}
