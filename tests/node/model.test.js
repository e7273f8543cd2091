// `streamgauge model`, read by the providers' own SDKs and by the AI SDK, which checks every event against a schema.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, describe, test } from 'node:test';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { generateText, Output, stepCountIs, streamText, tool } from 'ai';
import OpenAI from 'openai';
import { z } from 'zod';
import { play } from '../../cli/node/model/play.js';
import { streamgauge } from '../support/logs.js';
import { argumentsOf, snippet } from '../support/manual.js';
import { startSimulatedModel } from '../support/model.js';

const documented = argumentsOf('model', snippet('docs/model.md', 'Connect your backend', 'sh', { 4500: '0' }));
const { url, said, close } = await startSimulatedModel(...documented, '--delay', '0', '--rate', '10000');
after(close);

const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'any', maxRetries: 0 });
const anthropic = new Anthropic({ baseURL: url, apiKey: 'any', maxRetries: 0 });
const user = (content) => ({ role: 'user', content });
const model = 'any';

/** Each asks through the SDK's own accumulator when it streams, and gives the same summary. */
const APIS = {
  async chat(messages, stream, limit) {
    const body = { model, messages, max_completion_tokens: limit };
    const { completions } = openai.chat;
    const { choices, usage } = await (stream
      ? completions.stream({ ...body, stream_options: { include_usage: true } }).finalChatCompletion()
      : completions.create(body));
    const [{ message, finish_reason }] = choices;
    return { text: message.content, tokens: usage.completion_tokens, cutShort: finish_reason === 'length' };
  },
  async responses(input, stream, limit) {
    const body = { model, input, max_output_tokens: limit };
    const { output, usage, status } = await (stream
      ? openai.responses.stream(body).finalResponse()
      : openai.responses.create(body));
    if (status === 'failed') throw new Error('The response failed: overloaded');
    return { text: output.at(-1).content[0].text, tokens: usage.output_tokens, cutShort: status === 'incomplete' };
  },
  async messages(messages, stream, limit = 4000) {
    const body = { model, messages, max_tokens: limit };
    const { content, usage, stop_reason } = await (stream
      ? anthropic.messages.stream(body).finalMessage()
      : anthropic.messages.create(body));
    return { text: content.at(-1).text, tokens: usage.output_tokens, cutShort: stop_reason === 'max_tokens' };
  },
};

test('the URL is the only line on stdout, and is on loopback', () => {
  assert.match(said.stdout, /^http:\/\/127\.0\.0\.1:\d+\n$/);
});

for (const [name, ask] of Object.entries(APIS)) {
  describe(name, () => {
    test('a question gets the same words, streamed or not, after any history', async () => {
      for (const [prompt, tokens] of [
        ['Why is the sky blue?', 120],
        [snippet('docs/model.md', 'Choose the answer', 'txt').trim(), 80],
        ['simulate cjk tokens=40', 40],
        ['simulate reasoning tokens=30 reasoning=20', 50],
        ['simulate mixed instant', 300],
      ]) {
        const { text } = await APIS.chat([user(prompt)], false);
        const history = [user('simulate failure'), { role: 'assistant', content: 'No.' }, user(prompt)];
        for (const stream of [true, false]) {
          assert.deepEqual(await ask(history, stream), { text, tokens, cutShort: false });
        }
      }
    });

    test('the token limit is kept', async () => {
      for (const stream of [true, false]) {
        const { tokens, cutShort } = await ask([user('Why?')], stream, 16);
        assert.deepEqual([tokens, cutShort], [16, true]);
      }
    });

    test("failures and bad requests raise the SDK's own errors", async () => {
      const sdk = name === 'messages' ? Anthropic : OpenAI;
      await assert.rejects(ask([user('simulate failure')], true), sdk.InternalServerError);
      await assert.rejects(ask([user('simulate rate-limit')], true), sdk.RateLimitError);
      await assert.rejects(ask([user('simulate stream-error')], true), /overloaded/);
      await assert.rejects(ask([user('simulate cut')], false), sdk.InternalServerError);
      for (const [messages, cause] of [
        [[], /at least one message/],
        [[{ role: 'robot', content: 'Hi' }], /`role`/],
        [[user('simulate code tokens=1e9')], /`tokens` must be a number from 0 to 20000/],
      ]) {
        const error = await ask(messages, true).catch((thrown) => thrown);
        assert.ok(error instanceof sdk.BadRequestError, error);
        assert.match(error.message, cause);
        assert.equal((error.error.error ?? error.error).type, 'invalid_request_error');
      }
    });
  });
}

describe('the AI SDK', () => {
  const settings = { baseURL: `${url}/v1`, apiKey: 'any' };
  const models = [createOpenAI(settings).chat(model), createOpenAI(settings)(model), createAnthropic(settings)(model)];
  globalThis.AI_SDK_LOG_WARNINGS = false;

  for (const provided of models) {
    test(`${provided.provider}: an agent calls its tool, then answers`, async () => {
      const inputSchema = z.object({ city: z.string().min(10), days: z.number().int().min(2), unit: z.enum(['c']) });
      const result = streamText({
        model: provided,
        prompt: 'simulate tool tokens=25 reasoning=5',
        tools: { forecast: tool({ inputSchema, execute: () => 'Rain' }) },
        stopWhen: stepCountIs(5),
      });
      const [first, second, ...more] = await result.steps;
      assert.deepEqual([first.text, first.finishReason, more], ['Let me check that.', 'tool-calls', []]);
      assert.equal(first.toolResults[0].output, 'Rain');
      assert.equal(second.text, (await APIS.chat([user('simulate tool tokens=25')], false)).text);
      assert.equal(second.usage.outputTokens, 30);
      if (provided !== models[0]) assert.equal(second.reasoningText, 'Let me think about what');
    });

    test(`${provided.provider}: a structured title fits its schema`, async () => {
      const { output } = await generateText({
        model: provided,
        system: 'Generate a short title for this chat.',
        prompt: 'simulate code',
        output: Output.object({ schema: z.object({ title: z.string() }) }),
      });
      assert.deepEqual(output, { title: 'A simulated conversation' });
    });
  }
});

test("a tool's result may come without the question, by previous_response_id", async () => {
  const tools = [{ type: 'function', name: 'look', parameters: { type: 'object' } }];
  const first = await openai.responses.create({ model, tools, input: 'simulate tool tokens=7' });
  const input = [{ type: 'function_call_output', call_id: first.output.at(-1).call_id, output: 'Rain' }];
  const second = await openai.responses.create({ model, tools, input, previous_response_id: first.id });
  assert.equal(second.usage.output_tokens, 7);
  assert.notEqual(second.id, first.id);
});

test('an SDK waits out the 429 of a retry', async () => {
  const started = performance.now();
  const messages = [user('simulate retry tokens=5')];
  const { usage } = await openai.chat.completions.create({ model, messages }, { maxRetries: 1 });
  assert.equal(usage.completion_tokens, 5);
  assert.ok(performance.now() - started > 950);
});

test('both SDKs list the model, and a wrong path says which there are', async () => {
  for (const { models } of [openai, anthropic]) {
    assert.deepEqual([(await models.list()).data[0].id, (await models.retrieve('any')).id], ['simulated', 'simulated']);
  }
  assert.equal((await anthropic.messages.countTokens({ model, messages: [user('Why so?')] })).input_tokens, 3);
  await assert.rejects(openai.embeddings.create({ model, input: 'a' }), /404 .*POST \/v1\/chat\/completions/);
});

test('a body that is broken, too deep or too long is refused, and the model carries on', async () => {
  for (const [body, status, cause] of [
    ['{"model":', 400, /not JSON/],
    ['['.repeat(100_000), 400, /recursion limit/],
    [Buffer.alloc(33 << 20), 413, /over 32 MiB/],
  ]) {
    const response = await fetch(`${url}/v1/chat/completions`, { method: 'POST', body });
    assert.equal(response.status, status);
    assert.match((await response.json()).error.message, cause);
  }
  assert.equal((await APIS.chat([user('Why?')], true)).tokens, 120);
});

test('no token comes before its time', async () => {
  const started = performance.now();
  const messages = [user('simulate prose tokens=10 delay=200 rate=50 jitter=0')];
  const times = [];
  for await (const { choices } of await openai.chat.completions.create({ model, messages, stream: true })) {
    if (choices[0].delta.content) times.push(performance.now() - started);
  }
  assert.deepEqual(
    times.map((ms, index) => ms >= 200 + 20 * index),
    Array(10).fill(true),
  );
});

test('a stream stops as soon as its client leaves', { timeout: 10_000 }, async (t) => {
  const events = [0, 60_000].map((at_ms) => ({ at_ms, text: 'data: 1\n\n' }));
  const server = createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const asked = fetch(`http://127.0.0.1:${server.address().port}`);
  const [, response] = await once(server, 'request');
  const write = t.mock.method(response, 'write');
  const played = play(response, { events, end_ms: 60_000 }, performance.now());
  await (await asked).body.cancel();
  await played;
  assert.equal(write.mock.callCount(), 1);
});

test('flags that it cannot use are refused', () => {
  for (const [flags, cause] of [
    [['--rate', '0'], /--rate.*from 1 to 10000/],
    [['--delay', 'soon'], /--delay/],
    [['--port', new URL(url).port], /already in use/],
  ]) {
    const { status, stdout, stderr } = streamgauge(['model', ...flags]);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, cause);
  }
});
