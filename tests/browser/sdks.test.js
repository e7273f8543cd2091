// Each maker's SDK writes a stream, or reads the one that the kit is given, so a version that changes the wire fails here.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { EventEncoder } from '@ag-ui/encoder';
import { GoogleGenAI } from '@google/genai';
import { Client, MessageAssembler } from '@langchain/langgraph-sdk';
import { createUIMessageStream, createUIMessageStreamResponse, readUIMessageStream, streamText } from 'ai-7';
import { MockLanguageModelV4 } from 'ai-7/test';
import { AssistantStream, AssistantTransportEncoder, DataStreamEncoder, createAssistantStream } from 'assistant-stream';
import { paced, words } from '../support/streams.js';
import { assertFields, assertWithin, useBrowser } from '../support/suite.js';

const DELTAS = words(41);
const ANSWER = DELTAS.join('');
const THOUGHT = 'They ask about tides.';

const fixture = (name) =>
  readFileSync(new URL(`../fixtures/formats/${name}.case`, import.meta.url), 'utf8').split('\n---\n')[1];
const streamOf = (items) => ReadableStream.from(items);
async function all(iterable) {
  const items = [];
  for await (const item of await iterable) items.push(item);
  return items;
}

// Nothing is shown, so each record waits for the screen in vain. Side by side, they wait only once.
describe('with its own SDK', { concurrency: true }, () => {
  const context = useBrowser();
  let opened;

  async function measure(chunks, type = 'text/event-stream') {
    opened ??= context.browser.open(
      context.server.page('<script>gauge = streamgauge.install({ keepText: true })</script>'),
    );
    const { url } = context.server.stream({ type, steps: paced(chunks) });
    return (await opened).evaluate(async (url) => {
      await gauge.ready;
      const recorded = new Promise((resolve) => gauge.onRecord((record) => record.endpoint === url && resolve(record)));
      await (
        await fetch(url, { method: 'POST', body: '{"messages":[{"role":"user","content":"Why tides?"}]}' })
      ).text();
      return Promise.race([recorded, new Promise((resolve) => setTimeout(resolve, 30_000, null))]);
    }, url);
  }
  const measureResponse = async (response) => measure(await all(response.body), response.headers.get('content-type'));

  /** An origin at which every request gets this body. */
  const serving = (body, path) => new URL(context.server.stream({ steps: [[0, body]] }, path).url).origin;

  test("the AI SDK's hidden reasoning is no part of the rate", async () => {
    const usage = {
      inputTokens: { total: 30, noCache: 10, cacheRead: 20 },
      outputTokens: { total: 169, text: 41, reasoning: 128 },
    };
    const parts = [
      { type: 'text-start', id: 't' },
      ...DELTAS.map((delta) => ({ type: 'text-delta', id: 't', delta })),
      { type: 'text-end', id: 't' },
      { type: 'finish', finishReason: { unified: 'stop' }, usage },
    ];
    const result = streamText({
      model: new MockLanguageModelV4({ doStream: { stream: streamOf(parts) } }),
      prompt: 'Why tides?',
    });
    const messageMetadata = ({ part }) => (part.type === 'finish' ? { usage: part.totalUsage } : undefined);
    const record = await measureResponse(result.toUIMessageStreamResponse({ messageMetadata }));
    assertFields(record, {
      format: 'ai-sdk',
      outcome: 'complete',
      output_tokens: 169,
      reasoning_tokens: 128,
      answer_tokens: 41,
      cached_tokens: 20,
    });
    assert.equal(record.text.answer, ANSWER);
    const seconds = (record.last_answer_ms - record.first_answer_ms) / 1000;
    if (record.decode_tps !== null) assertWithin(record.decode_tps * seconds, 1, 41);
  });

  const says = (id, text) => [
    { type: 'text-start', id },
    { type: 'text-delta', id, delta: text },
  ];
  const uiResponse = (parts) =>
    createUIMessageStreamResponse({
      stream: createUIMessageStream({ execute: ({ writer }) => parts.forEach((part) => writer.write(part)) }),
    });

  test("the AI SDK's reset-step takes text back", async () => {
    const parts = [
      { type: 'start' },
      { type: 'start-step' },
      ...says('a', 'A first try'),
      { type: 'reset-step' },
      ...says('b', ANSWER),
    ];
    parts.push({ type: 'text-end', id: 'b' }, { type: 'finish' });
    const message = (await all(readUIMessageStream({ stream: streamOf(parts), terminateOnError: true }))).at(-1);
    const record = await measureResponse(uiResponse(parts));
    assert.deepEqual([record.text.answer, message.parts.map((part) => part.text ?? '').join('')], [ANSWER, ANSWER]);
  });

  test("the AI SDK's [DONE] without a finish is not complete", async () => {
    assertFields(await measureResponse(uiResponse([{ type: 'start' }, ...says('a', ANSWER)])), {
      outcome: 'truncated',
    });
  });

  for (const [ending, outcome] of [
    ['success', 'complete'],
    ['cancelled', 'aborted'],
  ]) {
    test(`an AG-UI run that ends as ${ending} is ${outcome}`, async () => {
      const [run, messageId] = [{ threadId: 't', runId: 'r' }, 'm'];
      const events = [
        { type: 'RUN_STARTED', ...run },
        { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
        ...DELTAS.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
        { type: 'TEXT_MESSAGE_END', messageId },
        { type: 'RUN_FINISHED', ...run, outcome: { type: ending } },
      ];
      const encoder = new EventEncoder();
      const record = await measure(
        events.map((event) => encoder.encode(event)),
        encoder.getContentType(),
      );
      assert.deepEqual([record.format, record.outcome, record.text.answer], ['ag-ui', outcome, ANSWER]);
    });
  }

  for (const Encoder of [AssistantTransportEncoder, DataStreamEncoder]) {
    test(`assistant-stream's ${Encoder.name} is read`, async () => {
      const stream = createAssistantStream((controller) => {
        controller.appendReasoning(THOUGHT);
        for (const delta of DELTAS) controller.appendText(delta);
      });
      const record = await measureResponse(AssistantStream.toResponse(stream, new Encoder()));
      assert.deepEqual([record.outcome, record.text.answer, record.text.reasoning], ['complete', ANSWER, THOUGHT]);
    });
  }

  const gemini = (baseUrl) => new GoogleGenAI({ apiKey: 'unused', httpOptions: { baseUrl } });

  test("Gemini's text and usage are what its SDK reads", async () => {
    const body = fixture('gemini');
    const { models } = gemini(serving(body, '/v1beta/models/m:streamGenerateContent'));
    const chunks = await all(models.generateContentStream({ model: 'm', contents: 'Why tides?' }));
    const parts = chunks.flatMap((chunk) => chunk.candidates?.[0].content?.parts ?? []);
    const record = await measure([body]);
    assert.equal(record.text.answer, parts.map((part) => (part.thought ? '' : (part.text ?? ''))).join(''));
    assert.equal(record.input_tokens, chunks.at(-1).usageMetadata.promptTokenCount);
  });

  test("so are Gemini Interactions' thoughts, text and usage", async () => {
    const body = fixture('gemini-interactions');
    const { interactions } = gemini(serving(body, '/v1beta/interactions'));
    const events = await all(interactions.create({ model: 'm', input: 'Why tides?', stream: true }));
    const deltas = (type) => events.map((event) => event.delta).filter((delta) => delta?.type === type);
    const record = await measure([body]);
    assert.equal(
      record.text.answer,
      deltas('text')
        .map((delta) => delta.text)
        .join(''),
    );
    assert.equal(record.text.reasoning, deltas('thought_summary')[0].content.text);
    assert.equal(record.reasoning_tokens, events.at(-1).interaction.usage.total_thought_tokens);
  });

  test("LangGraph's run stream has the answer that its SDK reads", async () => {
    const body = fixture('langgraph');
    const client = new Client({ apiUrl: serving(body, '/runs/stream'), apiKey: null });
    const parts = await all(client.runs.stream(null, 'agent', { streamMode: ['messages-tuple', 'updates'] }));
    assert.equal(
      (await measure([body])).text.answer,
      parts.find(({ event }) => event === 'updates').data.agent.messages[0].content,
    );
  });

  test("LangGraph's event stream has the message that its SDK assembles", async () => {
    const body = fixture('langgraph-events');
    const assembler = new MessageAssembler();
    const events = [...body.matchAll(/^data: (.*)/gm)].map(([, data]) => JSON.parse(data));
    const { message } = events
      .filter(({ method }) => method === 'messages')
      .map((event) => assembler.consume(event))
      .at(-1);
    const { text, output_tokens } = await measure([body]);
    assert.deepEqual(
      [text.reasoning, text.answer, output_tokens],
      [message.blocks[0].reasoning, message.blocks[1].text, message.usage.output_tokens],
    );
  });
});
