// The path's findings, with real nginx and Express. tests/bench/proxies.js runs every set-up.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launch } from '../support/browser.js';
import { startBackend } from '../support/path/backend.js';
import { startProxy } from '../support/path/proxies.js';
import { SETUPS, bufferOf, busyMs, cured, runSetup, verdictOf } from '../support/path/setups.js';

let browser, backend;
before(async () => ([browser, backend] = await Promise.all([launch('chromium'), startBackend()])));
after(() => Promise.all([browser.close(), backend.close()]));

for (const name of ['nginx', 'express-compression']) {
  test(`${name} is found, and its own advice cures it`, async () => {
    const setup = SETUPS.find((candidate) => candidate.name === name);
    const { record } = await runSetup(browser, backend, setup);
    assert.deepEqual([record.delivery, verdictOf(record)], ['buffered', setup.expect]);
    assert.equal(bufferOf(record).basis, 'inferred');
    assert.equal(bufferOf(record).block_bytes, name === 'nginx' ? 4096 : undefined);

    const [cure] = setup.cures;
    assert.ok(bufferOf(record).advice.includes(cure.quote), bufferOf(record).advice);
    const again = await runSetup(browser, backend, cured(setup, cure));
    assert.equal(verdictOf(again.record), 'smooth');
  });
}

test('the stamp comment measures how long nginx held an event', async (t) => {
  const nginx = await startProxy('nginx', '', backend);
  t.after(nginx.close);
  const page = await browser.open(`http://127.0.0.1:${nginx.port}/`);
  backend.written.length = 0;
  const { record, trace, got } = await page.evaluate(async () => {
    const moments = [];
    return { ...(await ask('/chat?stamps&events=80', { render: () => moments.push(Date.now()) })), got: moments };
  });
  await page.close();

  // Both ends are on one machine here, so the true delays can be read off its clock.
  const delays = got.slice(0, 80).map((at, index) => at - backend.written[index]);
  const truth = Math.max(...delays) - Math.min(...delays);
  const { kind, basis, cost_ms } = bufferOf(record);
  assert.deepEqual([kind, basis], ['block-buffer', 'measured']);
  assert.ok(Math.abs(cost_ms - truth) <= 60 + busyMs(trace.page), `${cost_ms} ms, truly ${truth}`);
});

test("nginx's read timeout is an idle timeout, and its silence is named", async () => {
  const lines = 'proxy_buffering off; proxy_read_timeout 2s;';
  const { record } = await runSetup(browser, backend, { proxy: 'nginx', lines, query: 'events=20&pause=6000' });
  const finding = record.findings.find(({ kind }) => kind === 'idle-timeout');
  assert.equal(finding?.where, 'path', JSON.stringify(record));
  assert.ok(finding.cost_ms > 950 && finding.cost_ms <= record.end_ms - record.last_answer_ms + 1);
  assert.match(finding.evidence, /Nothing came for \d{3,4} ms/);
});

test("the backend's own pause is the source's, by its stamps", async () => {
  const { record } = await runSetup(browser, backend, { query: 'stamps&events=30&pause=1000' });
  const finding = record.findings.find(({ kind }) => kind === 'source-stall');
  assert.deepEqual([finding?.where, finding?.basis, bufferOf(record)], ['source', 'measured', undefined]);
  assert.ok(finding.cost_ms >= 1000);
});
