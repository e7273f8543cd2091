import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startCollector, storedRecords, until } from '../support/collector.js';
import { makeRecords, sampleRecords, scratchFolder, streamgauge, toJsonl } from '../support/logs.js';
import { snippet } from '../support/manual.js';
import { startProxy } from '../support/path/proxies.js';

const MIB = 1 << 20;
const post = (url, body, init) => fetch(url, { method: 'POST', body, duplex: 'half', ...init });
const dayFile = (daysAgo) => `${new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10)}.jsonl`;

test('it stores records under the day of receipt, from any program and in any content type', async (t) => {
  const dir = join(scratchFolder(), 'new/logs');
  const days = [dayFile(0)];
  const { url, said, kill } = await startCollector(t, ['--dir', dir]);
  assert.match(said.stdout, /^http:\/\/127\.0\.0\.1:\d+\/\n$/);
  const [few, many] = [sampleRecords(), makeRecords(700, () => ({ geo: 'NO' }))];
  assert.ok(toJsonl(many).length > MIB);
  const bodies = [
    [`\ufeff${toJsonl(few).replaceAll('\n', '\r\n')}\r\n`, 'text/plain'],
    [toJsonl(many).trimEnd(), 'application/x-www-form-urlencoded'],
    [JSON.stringify(few, null, 2), 'application/json'],
  ];
  for (const [body, type] of bodies) {
    assert.equal((await post(url, body, { headers: { 'content-type': type } })).status, 204);
  }
  assert.deepEqual(storedRecords(dir), [...few, ...many, ...few]);
  assert.ok(readdirSync(dir).every((name) => [...days, dayFile(0)].includes(name)));
  assert.deepEqual([await kill('SIGTERM'), said.stdout, said.stderr], [0, `${url}\n`, '']);
});

test("the manual's nginx route leads to it", async (t) => {
  const dir = scratchFolder();
  const { port } = await startCollector(t, ['--dir', dir]);
  const nginx = await startProxy('nginx', snippet('docs/production.md', 'Collect records', 'nginx', { 4400: port }), {
    port,
  });
  t.after(nginx.close);
  assert.equal((await post(`http://127.0.0.1:${nginx.port}/streamgauge/records`, toJsonl(makeRecords(1)))).status, 204);
  assert.deepEqual(storedRecords(dir), makeRecords(1));
});

test('it refuses what it should, with the cause, and stores none of it', async (t) => {
  const dir = scratchFolder();
  const { url } = await startCollector(t, ['--dir', dir, '--allow-origin', 'https://App.example/chat']);
  const good = toJsonl(makeRecords(1));
  const unsized = new Blob([good.repeat(3000)]).stream();
  const cases = [
    [() => post(url, ''), 400, 'holds no record'],
    [() => post(url, 'hello'), 400, 'not a streamgauge log'],
    [() => post(url, `${good}{"name":"x"}\n`), 400, 'line 2: not a streamgauge record'],
    [() => post(url, good + good.slice(0, 50)), 400, 'line 2: the JSON ends early'],
    [() => post(url, toJsonl(makeRecords(1, () => ({ end_ms: 'soon' })))), 400, 'end_ms is the text'],
    [() => post(url, toJsonl(makeRecords(1, () => ({ timeline: { arrival: [1] } })))), 400, 'timeline.arrival'],
    [() => post(url, toJsonl(makeRecords(1, () => ({ first_visible_ms: 1e308 })))), 400, 'first_visible_ms'],
    [() => post(url, toJsonl(makeRecords(1, () => ({ end_ms: -5 })))), 400, 'end_ms'],
    [() => post(url, toJsonl(makeRecords(1, () => ({ sample_rate: 1e-9 })))), 400, 'sample_rate'],
    [() => post(url, '['.repeat(MIB)), 400, 'line 1'],
    [() => post(url, Buffer.from([0xff, 0xfe, 0xfd])), 400, 'utf-8'],
    [() => post(url, 'x'.repeat(4 * MIB + 1)), 413, 'limit of 4 MiB'],
    [() => post(url, unsized), 413, 'limit of 4 MiB'],
    [() => post(url, good, { headers: { origin: 'https://other.example' } }), 403, 'other.example is not allowed'],
    [() => fetch(url), 405, 'POST'],
    [() => fetch(url + dayFile(0)), 404, 'sent to /'],
  ];
  for (const [request, status, cause] of cases) {
    const response = await request();
    const said = await response.text();
    assert.ok(response.status === status && said.includes(cause), `${response.status} ${said} is not ${cause}`);
    assert.equal(response.headers.get('access-control-allow-origin'), status === 403 ? 'https://other.example' : null);
  }
  assert.deepEqual(storedRecords(dir), []);

  const headers = { origin: 'https://app.example', 'access-control-request-headers': 'authorization' };
  const preflight = await fetch(url, { method: 'OPTIONS', headers });
  assert.equal(preflight.headers.get('access-control-allow-headers'), 'authorization');
  const allowed = await post(url, good, { headers });
  assert.deepEqual([allowed.status, allowed.headers.get('access-control-allow-origin')], [204, headers.origin]);
});

test('killed under load, it has lost nothing that it acknowledged, and a torn line harms no later record', async (t) => {
  const dir = scratchFolder();
  const acknowledged = new Set();
  let sent = 0;
  for (let life = 1; life <= 3; life++) {
    const { url, kill } = await startCollector(t, ['--dir', dir]);
    const load = Array.from({ length: 8 }, async () => {
      for (;;) {
        const records = makeRecords(20, () => ({ id: `record-${sent++}` }));
        if ((await post(url, toJsonl(records)).catch(() => ({}))).status !== 204) return;
        for (const { id } of records) acknowledged.add(id);
      }
    });
    await until(() => acknowledged.size >= 600 * life);
    await kill();
    await Promise.all(load);
    // A kill seldom lands within a write, so the tear is made here.
    appendFileSync(join(dir, readdirSync(dir).at(-1)), toJsonl(makeRecords(1)).slice(0, 300 * life));
  }
  await startCollector(t, ['--dir', dir]);
  const stored = new Set(storedRecords(dir).map(({ id }) => id));
  assert.deepEqual(
    [...acknowledged].filter((id) => !stored.has(id)),
    [],
  );
  const { stdout, stderr } = streamgauge(['report', dir, '--format', 'json']);
  assert.deepEqual([JSON.parse(stdout)[0].requests, stderr], [stored.size, '']);
});

test('two collectors on one folder lose nothing, though lines are torn between their writes', async (t) => {
  const dir = scratchFolder();
  const collectors = [await startCollector(t, ['--dir', dir]), await startCollector(t, ['--dir', dir])];
  const all = makeRecords(2400);
  const unsent = [...all];
  const load = Array.from({ length: 8 }, async (_, index) => {
    while (unsent.length > 0) {
      if (unsent.length % 200 === 0) appendFileSync(join(dir, dayFile(0)), '{"schema":1,"id":"torn');
      assert.equal((await post(collectors[index % 2].url, toJsonl(unsent.splice(0, 40)))).status, 204);
    }
  });
  await Promise.all(load);
  const idsOf = (records) => records.map(({ id }) => id).sort();
  assert.deepEqual(idsOf(storedRecords(dir)), idsOf(all));
});

test('a last record without its line feed is kept', async (t) => {
  const dir = scratchFolder();
  const records = makeRecords(2);
  writeFileSync(join(dir, dayFile(0)), JSON.stringify(records[0]));
  const { url } = await startCollector(t, ['--dir', dir]);
  assert.equal((await post(url, toJsonl(records.slice(1)))).status, 204);
  assert.deepEqual(storedRecords(dir), records);
});

test("a record from a device whose clock is far out is dated by its receipt, and keeps the device's date", async (t) => {
  const dir = scratchFolder();
  const { url } = await startCollector(t, ['--dir', dir]);
  const dates = ['1970-01-01T00:03:00.000Z', '2099-01-01T00:00:00.000Z', sampleRecords()[0].started_at];
  const records = makeRecords(3, (index) => ({ started_at: dates[index] }));
  const before = Date.now();
  assert.equal((await post(url, toJsonl(records))).status, 204);
  const [early, late, right] = storedRecords(dir);
  for (const [index, { device_started_at, started_at, ...rest }] of [early, late].entries()) {
    assert.deepEqual({ ...rest, started_at: device_started_at }, records[index]);
    assert.ok(Date.parse(started_at) >= before && Date.parse(started_at) <= Date.now(), started_at);
  }
  assert.deepEqual(right, records[2]);
});

test('a write that fails part-way gives a 5xx, and leaves the file whole', async (t) => {
  const dir = scratchFolder();
  const { url } = await startCollector(t, ['--dir', dir], { shell: 'ulimit -f 40' });
  const records = makeRecords(100);
  assert.equal((await post(url, toJsonl(records.slice(0, 2)))).status, 204);
  const refused = await post(url, toJsonl(records));
  assert.deepEqual([refused.status, await refused.text()], [500, 'the records could not be stored: file too large\n']);
  assert.equal((await post(url, toJsonl(records.slice(2, 3)))).status, 204);
  assert.deepEqual(storedRecords(dir), records.slice(0, 3));
});

test('a full disk gives a 507, and records are taken again once there is room', async (t) => {
  const dir = scratchFolder();
  const { url } = await startCollector(t, ['--dir', dir]);
  // Tomorrow's too, in case midnight passes.
  const files = [0, -1].map((daysAgo) => join(dir, dayFile(daysAgo)));
  for (const file of files) symlinkSync('/dev/full', file);
  const records = makeRecords(2);
  const refused = await post(url, toJsonl(records));
  assert.deepEqual(
    [refused.status, await refused.text()],
    [507, 'the records could not be stored: no space left on device\n'],
  );
  for (const file of files) rmSync(file);
  assert.equal((await post(url, toJsonl(records))).status, 204);
  assert.deepEqual(storedRecords(dir), records);
});

test('it deletes old days only when told to, and nothing else', async (t) => {
  const dir = scratchFolder();
  const names = [`${dayFile(9)}.gz`, dayFile(5), dayFile(2), 'notes.jsonl'];
  for (const name of names) writeFileSync(join(dir, name), '');
  await startCollector(t, ['--dir', dir]);
  assert.deepEqual(readdirSync(dir), names);
  await startCollector(t, ['--dir', dir, '--keep-days', '3']);
  assert.deepEqual(readdirSync(dir), names.slice(2));
});

test('what it cannot use exits with 2', async (t) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'file'), '');
  const { port } = await startCollector(t, ['--dir', cwd]);
  const cases = [
    ['', "required option '--dir <DIR>'"],
    ['--dir file', 'file: file already exists'],
    [`--dir . --port ${port}`, 'address already in use'],
    ['--dir . --allow-origin app.example', '--allow-origin is written like'],
    ['--dir . --keep-days 0', 'a whole number from 1'],
  ];
  for (const [flags, cause] of cases) {
    const { status, stdout, stderr } = streamgauge(`collect ${flags}`.trim().split(' '), { cwd, timeout: 20_000 });
    assert.ok(status === 2 && stdout === '' && stderr.includes(cause), stderr);
  }
});
