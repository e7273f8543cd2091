// The real `ai` package writes each stream and its `useChat` reads it. Only the model is a mock.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { after, test } from 'node:test';
import { simulateReadableStream, stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { launchHeadlessShell } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { words } from '../support/streams.js';

const [server, browser] = await Promise.all([startServer(), launchHeadlessShell()]);
after(() => Promise.all([server.close(), browser.close()]));
const url = server.page(`<main></main><script src="${await server.bundle('ai-sdk-chat.jsx')}"></script>`);
const page = await browser.newPage();

const stretch = (kind, deltas) => [
  { type: `${kind}-start`, id: kind },
  ...deltas.map((delta) => ({ type: `${kind}-delta`, id: kind, delta })),
  { type: `${kind}-end`, id: kind },
];
const finish = (reason, output) => ({
  type: 'finish',
  finishReason: { unified: reason },
  usage: { inputTokens: { total: 10 }, outputTokens: { total: output } },
});

/** Runs one question against a model that takes these steps. Returns the record, and the answer as useChat has it. */
async function ask(steps, { protocol, tools, respond, meanwhile } = {}) {
  const doStream = async () => ({ stream: simulateReadableStream({ chunks: steps.shift(), chunkDelayInMs: 10 }) });
  const api = server.route((_, response) => {
    const model = new MockLanguageModelV3({ doStream });
    const result = streamText({ model, prompt: 'Why tides?', tools, stopWhen: stepCountIs(2), onError() {} });
    if (protocol === 'text') result.pipeTextStreamToResponse(response);
    else result.pipeUIMessageStreamToResponse(response, respond);
  });
  await page.goto(url);
  await page.evaluate(
    (chat) => {
      const gauge = streamgauge.install({ keepText: true, salt: '' });
      window.recorded = new Promise((resolve) => gauge.onRecord(resolve));
      mountChat(chat.api, chat.protocol);
      return gauge.ready;
    },
    { api, protocol },
  );
  await page.click('button');
  await meanwhile?.();
  const record = await page.evaluate(() => recorded);
  const shown = await page.locator('p').allTextContents();
  return { record, answer: shown.slice(1).join('') };
}

test('an answer with reasoning', async () => {
  const step = [...stretch('reasoning', ['Hm', ' so']), ...stretch('text', words(20)), finish('stop', 22)];
  const { record, answer } = await ask([step]);
  assert.equal(answer, words(20).join(''));
  assert.deepEqual(record.text, { prompt: 'Why tides?', reasoning: 'Hm so', answer });
  assert.deepEqual([record.format, record.outcome, record.finish_reason], ['ai-sdk', 'complete', 'stop']);
  assert.deepEqual([record.token_source, record.skipped_events, record.visibility], ['estimate', 0, 'seen']);
  assert.equal(record.prompt_hash, createHash('sha256').update('Why tides?').digest('hex'));
});

test('a tool between two steps, with usage in the metadata', async () => {
  const call = [
    { type: 'tool-input-start', id: 'c1', toolName: 'tide' },
    { type: 'tool-input-delta', id: 'c1', delta: '{}' },
    { type: 'tool-call', toolCallId: 'c1', toolName: 'tide', input: '{}' },
  ];
  const execute = () => new Promise((resolve) => setTimeout(resolve, 300, 'high'));
  const messageMetadata = ({ part: { totalUsage } }) => totalUsage && { model: 'm-1', totalUsage };
  const { record, answer } = await ask(
    [
      [...stretch('text', words(5)), ...call, finish('tool-calls', 9)],
      [...stretch('text', words(5, 2)), finish('stop', 5)],
    ],
    { tools: { tide: tool({ inputSchema: z.object({}), execute }) }, respond: { messageMetadata } },
  );
  assert.equal(record.text.answer, answer);
  assert.deepEqual([record.tool_calls, record.model, record.input_tokens, record.output_tokens], [1, 'm-1', 20, 14]);
  assert.ok(record.tool_wait_ms > 0);
});

test('an error part', async () => {
  const steps = [[...stretch('text', words(3)), { type: 'error', error: 'Too busy' }]];
  const { record } = await ask(steps, { respond: { onError: String } });
  assert.deepEqual(
    [record.format, record.outcome, record.error],
    ['ai-sdk', 'error', 'The stream reported an error: Too busy'],
  );
});

test('Stop', async () => {
  const meanwhile = () => page.waitForSelector('p + p:not(:empty)').then(() => page.evaluate(() => chat.stop()));
  const { record, answer } = await ask([[...stretch('text', words(400)), finish('stop', 400)]], { meanwhile });
  assert.equal(record.outcome, 'aborted');
  assert.ok(answer && record.text.answer.startsWith(answer));
});

test('the text protocol', async () => {
  const { record, answer } = await ask([[...stretch('text', words(20)), finish('stop', 20)]], { protocol: 'text' });
  assert.deepEqual([record.format, record.outcome, record.text.answer], ['text', 'complete', answer]);
  assert.equal(answer, words(20).join(''));
});
