// The policy of streamgauge/send, on a mock clock. Real pages and servers are in tests/browser/send.test.js.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { toOtlp } from '../../dist/npm/report.js';
import { send } from '../../dist/npm/send.js';
import { agentTurn, makeRecords } from '../support/logs.js';

/** A page whose collector answers with `page.answer`: a Response's options, or null for no network. */
function openPage(t, options) {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const saved = {};
  const localStorage = Object.setPrototypeOf(saved, {
    getItem: (key) => saved[key],
    setItem: (key, value) => (saved[key] = value),
    removeItem: (key) => delete saved[key],
  });
  const document = Object.assign(new EventTarget(), { baseURI: 'http://localhost/', visibilityState: 'visible' });
  Object.assign(globalThis, { document, localStorage, window: new EventTarget() });
  const listeners = new Set();
  const gauge = { onRecord: (listener) => (listeners.add(listener), () => listeners.delete(listener)) };
  const page = {
    saved,
    requests: [],
    answer: { status: 204 },
    warnings: t.mock.method(console, 'warn', () => {}).mock,
    start: () => send(gauge, { url: '/collect', ...options }),
    record: (records) => records.forEach((record) => listeners.forEach((listener) => listener(record))),
    fire: (type) => (window.dispatchEvent(new Event(type)), page.pass(0)),
    /** The events of a closing page, after which its timers never fire. */
    close() {
      window.dispatchEvent(new Event('pagehide'));
      document.visibilityState = 'hidden';
      window.dispatchEvent(new Event('visibilitychange'));
      page.crash();
    },
    crash() {
      t.mock.timers.reset();
      t.mock.timers.enable({ apis: ['setTimeout'] });
      listeners.clear();
      Object.assign(globalThis, { window: new EventTarget() });
      document.visibilityState = 'visible';
    },
    savedBytes: () => Buffer.byteLength(Object.entries(saved).flat().join('')),
    spans: () => page.requests.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans),
    async pass(ms) {
      t.mock.timers.tick(ms);
      for (let turn = 0; turn < 40; turn++) await settle(t.mock.timers.tick(0));
    },
    ids: (requests = page.requests) =>
      requests.flatMap(({ body }) =>
        body
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line).id),
      ),
  };
  t.mock.method(globalThis, 'fetch', async (_, init) => {
    page.requests.push(init);
    if (!page.answer) throw new TypeError('Failed to fetch');
    if (page.answer === 'never') return new Promise(() => {});
    const { body, ...options } = typeof page.answer === 'function' ? page.answer(init) : page.answer;
    return new Response(body, options);
  });
  page.stop = page.start();
  return page;
}

const idsOf = (records) => records.map(({ id }) => id);

test('records go in one batch, with the headers given, until it is stopped', async (t) => {
  const page = openPage(t, { headers: { Authorization: 'Bearer x' } });
  const records = makeRecords(5);
  page.record(records.slice(0, 3));
  await page.pass(1999);
  assert.equal(page.requests.length, 0);
  await page.pass(1);
  assert.deepEqual([page.requests.length, page.requests[0].headers.authorization], [1, 'Bearer x']);
  page.record([records[3]]);
  page.stop();
  page.record([records[4]]);
  await page.pass(100_000);
  assert.deepEqual([page.ids(), Object.keys(page.saved)], [idsOf(records.slice(0, 4)), []]);
});

test('it backs off on 429, 5xx and a dead network, and obeys Retry-After', async (t) => {
  const page = openPage(t);
  page.answer = { status: 503 };
  page.record(makeRecords(1));
  await page.pass(2000);
  const steps = [
    [{ status: 429 }, 1000],
    [null, 2000],
    [{ status: 429, headers: { 'retry-after': '90' } }, 4000],
    [{}, 90_000],
  ];
  for (const [index, [answer, wait]] of steps.entries()) {
    page.answer = answer;
    await page.pass(wait * 0.7);
    assert.equal(page.requests.length, index + 1);
    await page.pass(wait * 0.3);
    assert.equal(page.requests.length, index + 2);
  }
  await page.pass(1e6);
  assert.equal(page.requests.length, 5);
});

test('a 413 halves the batch, and another 4xx drops it with one warning', async (t) => {
  const page = openPage(t);
  const taken = [];
  page.answer = (init) => (init.body.length > 5000 ? { status: 413 } : (taken.push(init), {}));
  page.record(makeRecords(8));
  await page.pass(2000);
  assert.deepEqual(page.ids(taken), idsOf(makeRecords(8)));
  [page.answer, page.requests] = [{ status: 404 }, []];
  for (const record of makeRecords(2)) await page.pass(1e6, page.record([record]));
  assert.deepEqual([page.requests.length, page.warnings.callCount()], [2, 1]);
});

test('one record that the collector refuses does not cost the rest of its batch', async (t) => {
  const page = openPage(t);
  const taken = [];
  page.answer = (init) => (init.body.includes('"request-2"') ? { status: 400 } : (taken.push(init), {}));
  page.record(makeRecords(5));
  await page.pass(2000);
  assert.deepEqual([page.ids(taken), page.warnings.callCount()], [idsOf(makeRecords(5).toSpliced(2, 1)), 1]);
});

for (const answer of [{ status: 401 }, { body: '<!DOCTYPE html><title>Log in</title>' }]) {
  test(`records that get ${JSON.stringify(answer)} are kept, with one warning`, async (t) => {
    const page = openPage(t);
    page.answer = answer;
    page.record(makeRecords(2));
    for (let tries = 0; tries < 3; tries++) await page.pass(60_000);
    assert.deepEqual([page.requests.length, Object.keys(page.saved).length, page.warnings.callCount()], [3, 2, 1]);
    [page.answer, page.requests] = [{ body: 'ok', headers: { 'content-type': 'text/html' } }, []];
    await page.pass(60_000);
    assert.deepEqual([page.ids(), page.savedBytes()], [idsOf(makeRecords(2)), 0]);
  });
}

test('offline, it keeps the newest records within a bound', async (t) => {
  const page = openPage(t);
  const records = makeRecords(60, () => ({ error: '青'.repeat(33_000) }));
  page.answer = null;
  page.record(records);
  await page.pass(0);
  [page.answer, page.requests] = [{}, []];
  await page.fire('online');
  await page.pass(0);
  assert.deepEqual([page.ids(), page.warnings.callCount()], [idsOf(records.slice(-39)), 1]);
});

test('a closing page sends 16 kB at most, and the next page sends all that was not acknowledged', async (t) => {
  const page = openPage(t);
  const text = { prompt: '青'.repeat(30_000), reasoning: '', answer: '' };
  const records = makeRecords(100, (index) => index === 0 && { text });
  page.answer = 'never';
  page.record(records);
  page.close();
  const [last, ...others] = page.requests;
  assert.ok(last.keepalive && others.length === 0 && Buffer.byteLength(last.body) <= 16_000);
  assert.deepEqual(page.ids().slice(0, 5), idsOf(records.slice(0, 5)));

  [page.answer, page.requests] = [{}, []];
  page.start();
  await page.pass(0);
  assert.deepEqual([page.ids(), page.savedBytes()], [idsOf(records), 0]);
});

test('records that wait for their batch outlive a visible page that ends without an event', async (t) => {
  const page = openPage(t);
  page.record(makeRecords(3));
  page.crash();
  page.start();
  await page.pass(0);
  assert.deepEqual([page.ids(), Object.keys(page.saved)], [idsOf(makeRecords(3)), []]);
});

test('saved records outlive pages that crash while the collector is down', async (t) => {
  const page = openPage(t);
  page.answer = null;
  page.record(makeRecords(5));
  for (let load = 0; load < 3; load++) {
    await page.pass(2000);
    page.crash();
    page.start();
  }
  [page.answer, page.requests] = [{}, []];
  await page.pass(0);
  assert.deepEqual([page.ids(), page.savedBytes()], [idsOf(makeRecords(5)), 0]);
});

test('what release 0.1.0 saved is sent, and removed only as it is acknowledged', async (t) => {
  const page = openPage(t);
  const [key, records] = ['streamgauge.send jsonl http://localhost/collect k3j2h1', makeRecords(200)];
  page.crash();
  page.saved[key] = `${records.map((record) => JSON.stringify(record)).join('\n')}\nnot a record`;
  page.answer = () => (page.requests.length === 1 ? {} : { status: 503 });
  page.start();
  await page.pass(0);
  const [first, second] = page.requests.map((request) => page.ids([request]));
  assert.deepEqual([[...first, ...second], page.ids([{ body: page.saved[key] }])], [idsOf(records), second]);
  page.answer = {};
  await page.pass(1000);
  assert.equal(page.savedBytes(), 0);
});

test("all tabs together keep 500 kB, the newest records first, and leave the app's keys alone", async (t) => {
  const page = openPage(t);
  page.saved.theme = 'dark';
  page.answer = 'never';
  for (let tab = 0; tab < 8; tab++) {
    page.record(makeRecords(100, (index) => ({ id: `${tab}-${index}` })));
    page.close();
    assert.ok(page.savedBytes() <= 500_009, `${page.savedBytes()}`);
    page.start();
  }
  const saved = Object.values(page.saved).join();
  assert.deepEqual(
    ['dark', '"7-0"', '"6-0"', '"0-99"'].map((part) => saved.includes(part)),
    [true, true, true, false],
  );
});

test('with storage off, nothing is stored', (t) => {
  const page = openPage(t, { storage: false });
  page.answer = 'never';
  page.record(makeRecords(1));
  page.close();
  assert.deepEqual([page.requests.length, Object.keys(page.saved)], [1, []]);
});

test("its spans are toOtlp's, and a turn's span goes once the turn is over", async (t) => {
  const page = openPage(t, { format: 'otlp' });
  const [answered, givenUp, left] = [agentTurn('a', 1), agentTurn('b', 2).slice(0, 2), agentTurn('c', 3).slice(0, 1)];
  const turnsSent = () => page.spans().filter(({ name }) => name === 'chat turn').length;
  for (const [records, turns] of [
    [answered.slice(0, 2), 0],
    [answered.slice(2), 1],
    [givenUp, 1],
    [left, 2],
  ]) {
    page.record(records);
    await page.pass(2000);
    assert.equal(turnsSent(), turns);
  }
  page.close();
  const comparable = (spans) =>
    spans
      .map((span) => ({ ...span, attributes: span.attributes.toSorted((a, b) => a.key.localeCompare(b.key)) }))
      .sort((a, b) => a.spanId.localeCompare(b.spanId));
  const expected = toOtlp([...answered, ...givenUp, ...left]).resourceSpans[0].scopeSpans[0].spans;
  assert.deepEqual(comparable(page.spans()), comparable(expected));
});

for (const [answer, requests, warning] of [
  [{ status: 500 }, 1, /answered 500/],
  [{ status: 503 }, 2],
  [{ body: '{"partialSuccess":{}}' }, 1],
  [{ body: '{"partialSuccess":{"rejectedSpans":"1","errorMessage":"too old"}}' }, 1, /rejected some spans: too old/],
]) {
  test(`OTLP: ${JSON.stringify(answer)} is handled as the specification says`, async (t) => {
    const page = openPage(t, { format: 'otlp' });
    page.answer = answer;
    page.record(makeRecords(1));
    await page.pass(2000);
    await page.pass(1000);
    assert.deepEqual([page.requests.length, page.warnings.callCount()], [requests, warning ? 1 : 0]);
    if (warning) assert.match(page.warnings.calls[0].arguments[0], warning);
  });
}

test('a mistake throws at once, and without a DOM it does nothing', () => {
  delete globalThis.document;
  assert.throws(() => send({}, {}), /needs the url/);
  assert.throws(() => send({}, { url: '/', format: 'csv' }), /'jsonl' or 'otlp', not 'csv'/);
  assert.equal(send({}, { url: '/' })(), undefined);
});
