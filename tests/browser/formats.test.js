import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { launch } from '../support/browser.js';
import { ROOT, startServer } from '../support/server.js';
import { CHAT_ENDING, chatEvent, chatUsage, paced, sse } from '../support/streams.js';
import { assertFields } from '../support/suite.js';

const FIXTURES = join(ROOT, 'tests/fixtures/formats');
const RECORDINGS = join(ROOT, '../shared/streams');

const [server, browser] = await Promise.all([startServer(), launch('chromium')]);
after(() => Promise.all([server.close(), browser.close()]));
const page = await browser.open(server.page());
await page.evaluate(() => (window.gauge = streamgauge.install({ keepText: true })).ready);

/** Asks for a body as an app would, with no option that helps the kit, and returns its record. */
async function measure(body, { type, status } = {}) {
  const bytes = Buffer.from(body);
  const size = Math.ceil(bytes.length / 7);
  const reads = Array.from({ length: 7 }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
  const { record, digest } = await page.evaluate(
    async (url) => {
      const recorded = new Promise((resolve) => gauge.onRecord((one) => url === one.endpoint && resolve(one)));
      const request = JSON.stringify({ messages: [{ role: 'user', content: 'Why tides?' }] });
      const received = await (await fetch(url, { method: 'POST', body: request })).arrayBuffer();
      const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', received));
      const none = new Promise((resolve) => setTimeout(resolve, 20_000, null));
      return { record: await Promise.race([recorded, none]), digest: [...hash] };
    },
    server.stream({ type, status, steps: paced(reads, { gap: 3 }) }).url,
  );
  assert.deepEqual(digest, [...createHash('sha256').update(bytes).digest()], 'the app gets every byte');
  assert.ok(record, 'there is a record');
  return record;
}

// Nothing is shown, so each record waits for the screen in vain. Side by side, they wait only once.
const checkAll = (context, cases) =>
  Promise.all(
    cases.map(({ file, body, content_type: type, answer, reasoning, record: expected }) =>
      context.test(file, async () => {
        const record = await measure(body, { type });
        // The server's message follows streamgauge's own words.
        assertFields({ ...record, error: record.error?.replace(/^[^:]*: /, '') ?? null }, expected);
        assert.deepEqual([record.text.answer.trim(), record.text.reasoning.trim()], [answer, reasoning]);
        assert.equal(record.skipped_events, 0);
      }),
    ),
  );

test('every fixture gives its record', { concurrency: true }, (context) => {
  const files = readdirSync(FIXTURES).filter((file) => file.endsWith('.case'));
  const cases = files.map((file) => {
    const bytes = readFileSync(join(FIXTURES, file));
    const rule = bytes.indexOf('\n---\n');
    return Object.assign(JSON.parse(bytes.subarray(0, rule)), { file, body: bytes.subarray(rule + 5) });
  });
  assert.ok(cases.length > 0);
  return checkAll(context, cases);
});

const skip = !existsSync(RECORDINGS) && 'no recordings in ../shared/streams';
test('every recording gives its record', { concurrency: true, skip }, (context) => {
  const entries = JSON.parse(readFileSync(join(RECORDINGS, 'index.json')));
  for (const entry of entries) entry.body = readFileSync(join(RECORDINGS, entry.file));
  // The index has OpenAI's own word, which is `stop` for a refusal too.
  entries.find(({ file }) => file === 'openai-chat-refusal.body').record.finish_reason = 'refusal';
  return checkAll(context, entries);
});

test('a bad event costs only itself', { concurrency: true }, (context) => {
  const bad = {
    malformed: sse('{"choices":[{"delta"'),
    'not UTF-8': Buffer.from('data: \xff\xfe\0\n\n', 'latin1'),
    'over 16 MiB': chatEvent({ content: 'x'.repeat(17 << 20) }),
    'nested too deeply': sse(`{"choices":${'['.repeat(100_000)}${']'.repeat(100_000)}}`),
  };
  const around = (event) => [chatEvent({ content: 'High' }), event, chatEvent({ content: ' tide' }), CHAT_ENDING];
  return Promise.all(
    Object.entries(bad).map(([name, event]) =>
      context.test(name, async () => {
        const record = await measure(Buffer.concat(around(event).map((part) => Buffer.from(part))));
        assert.deepEqual([record.text.answer, record.skipped_events, record.outcome], ['High tide', 1, 'complete']);
      }),
    ),
  );
});

test('absurd usage gives way to the estimate', async () => {
  const usage = chatUsage({ prompt_tokens: -4, completion_tokens: 1e15 });
  const record = await measure(chatEvent({ content: 'High tide' }) + usage + CHAT_ENDING);
  assert.deepEqual([record.input_tokens, record.output_tokens, record.token_source], [null, 2, 'estimate']);
});

test("a refusal's record has the server's reason", async () => {
  for (const body of [{ error: { message: 'No quota' } }, { detail: 'No quota' }, { message: 'No quota' }]) {
    const record = await measure(JSON.stringify(body), { type: 'application/json', status: 429 });
    assert.deepEqual([record.outcome, record.error], ['error', 'HTTP 429: No quota']);
  }
});
