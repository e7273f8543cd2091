// The policy of streamgauge/send, on a mock clock. Real pages and servers are in tests/browser/send.test.js.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { toOtlp } from '../../dist/npm/report.js';
import { send } from '../../dist/npm/send.js';
import { makeRecords, sampleRecords } from '../support/logs.js';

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
    return new Response(null, typeof page.answer === 'function' ? page.answer(init) : page.answer);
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
  [page.answer, page.requests] = [{ status: 400 }, []];
  for (const record of makeRecords(2)) await page.pass(1e6, page.record([record]));
  assert.deepEqual([page.requests.length, page.warnings.callCount()], [2, 1]);
});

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

test('a closing page sends what fits in 64 KiB, and the next page sends the rest', async (t) => {
  const page = openPage(t);
  const text = { prompt: '青'.repeat(30_000), reasoning: '', answer: '' };
  const records = makeRecords(100, (index) => index === 0 && { text });
  page.answer = null;
  page.record(records);
  await page.pass(0);
  page.requests = [];
  await page.fire('pagehide');
  const [last, ...others] = page.requests;
  assert.ok(last.keepalive && others.length === 0 && Buffer.byteLength(last.body) <= 65_536);
  assert.deepEqual(page.ids().slice(0, 25), idsOf(records.slice(0, 25)));
  page.stop();
  await page.pass(0);

  [page.answer, page.requests] = [{}, []];
  page.start();
  await page.pass(0);
  assert.deepEqual([page.ids(), Object.keys(page.saved)], [idsOf(records), []]);
});

test('with storage off, nothing is stored', async (t) => {
  const page = openPage(t, { storage: false });
  page.answer = null;
  page.record(makeRecords(1));
  await page.fire('pagehide');
  assert.deepEqual([page.requests.length, Object.keys(page.saved)], [1, []]);
});

test("its spans are toOtlp's, but for their ids", async (t) => {
  const page = openPage(t, { format: 'otlp' });
  const trace = { trace_id: '4b'.repeat(16), span_id: '7a'.repeat(8) };
  const hosts = [
    'api.openai.com',
    'a.openai.azure.com',
    'api.anthropic.com',
    'generativelanguage.googleapis.com',
    'aiplatform.googleapis.com',
    'api.cohere.com',
    'api.deepseek.com',
    'api.groq.com',
    'api.mistral.ai',
    'api.perplexity.ai',
    'api.x.ai',
    '[::1]:8080',
  ];
  const formats = ['openai-responses', 'anthropic', 'gemini', 'cohere', 'bedrock', 'text', null];
  const edits = [
    { trace, page: '/chat', found_by: 'screen', server_timing: { db: 12, 'cache.read': 0.5 } },
    { endpoint: 'my own name', model: null, outcome: 'truncated', input_delay_ms: null },
    { endpoint: 'wss://app.example/socket', outcome: 'error', status: null, labels: { wait_ms: '5' } },
    ...hosts.map((host) => ({ endpoint: `https://${host}/v1` })),
    ...formats.map((format) => ({ format })),
  ];
  const records = [...sampleRecords(), ...makeRecords(edits.length, (index) => edits[index])].map((record) => {
    const isKnown = record.input_delay_ms !== null && record.first_visible_ms !== null;
    return { ...record, perceived_ms: isKnown ? 400 : null };
  });
  page.record(records);
  await page.pass(2000);
  const bodies = page.requests.map(({ body }) => JSON.parse(body));
  const spansOf = (body) => body.resourceSpans[0].scopeSpans[0].spans;
  const spans = bodies.flatMap(spansOf);
  assert.deepEqual([spans[7].traceId, spans[7].parentSpanId], Object.values(trace));
  assert.deepEqual([spans[1].traceId === spans[2].traceId, spans[0].traceId === spans[1].traceId], [true, false]);

  const comparable = (value) =>
    JSON.parse(JSON.stringify(value), (key, inner) => {
      if (key === 'traceId' || key === 'spanId') return inner.length;
      return key === 'attributes' ? Object.fromEntries(inner.map((pair) => [pair.key, pair.value])) : inner;
    });
  bodies[0].resourceSpans[0].scopeSpans[0].spans = spans;
  assert.deepEqual(comparable(bodies[0]), comparable(toOtlp(records)));
});

test('a mistake throws at once, and without a DOM it does nothing', () => {
  delete globalThis.document;
  assert.throws(() => send({}, {}), /needs the url/);
  assert.throws(() => send({}, { url: '/', format: 'csv' }), /'jsonl' or 'otlp', not 'csv'/);
  assert.equal(send({}, { url: '/' })(), undefined);
});
