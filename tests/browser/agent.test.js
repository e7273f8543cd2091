// An agent built with the real AI SDK, with one tool on the server and one in the page. `RUNS=20` repeats it.
import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { convertToModelMessages, simulateReadableStream, stepCountIs, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { launchHeadlessShell } from '../support/browser.js';
import { assertWithin, findings, pieces } from '../support/screen.js';
import { startServer } from '../support/server.js';

const [SERVER_TOOL_MS, PAGE_TOOL_MS] = [600, 2400];

const [server, browser] = await Promise.all([startServer(), launchHeadlessShell()]);
after(() => Promise.all([server.close(), browser.close()]));
const url = server.page(`<main></main><script src="${await server.bundle('ai-sdk-agent.jsx')}"></script>`);

const step = (text, toolName) => [
  { type: 'text-start', id: 't' },
  ...pieces(text).map((delta) => ({ type: 'text-delta', id: 't', delta })),
  { type: 'text-end', id: 't' },
  ...(toolName ? [{ type: 'tool-call', toolCallId: toolName, toolName, input: '{}' }] : []),
  {
    type: 'finish',
    finishReason: { unified: toolName ? 'tool-calls' : 'stop' },
    usage: { inputTokens: {}, outputTokens: {} },
  },
];

function serveAgent() {
  const steps = [
    step('Let me check the tables for today.', 'tides'),
    step('Now I need to know where you are.', 'place'),
    step('High tide in Brest is at noon, and again just after midnight.'),
  ];
  const doStream = async () => ({
    stream: simulateReadableStream({ chunks: steps.shift(), initialDelayInMs: 100, chunkDelayInMs: 20 }),
  });
  const tools = {
    tides: tool({ inputSchema: z.object({}), execute: () => sleep(SERVER_TOOL_MS, 'noon') }),
    place: tool({ inputSchema: z.object({}) }),
  };
  return server.route(async (request, response) => {
    const messages = await convertToModelMessages((await json(request)).messages);
    const model = new MockLanguageModelV3({ doStream });
    streamText({ model, messages, tools, stopWhen: stepCountIs(3) }).pipeUIMessageStreamToResponse(response);
  });
}

for (let run = 1; run <= Number(process.env.RUNS ?? 1); run++) {
  test(`two requests and two tools are one turn, run ${run}`, async () => {
    const page = await browser.newPage();
    await page.goto(url);
    await page.evaluate(
      (given) => ((window.gauge = streamgauge.install()), mountAgent(...given)),
      [serveAgent(), PAGE_TOOL_MS],
    );
    await page.getByRole('textbox').pressSequentially('When is high tide?\n');
    const { records, texts } = await page.evaluate(async () => {
      await gauge.idle();
      const texts = (await Promise.all(shown)).map(({ from, to }) => ({
        from: from - enteredAt - 50,
        to: to - enteredAt,
      }));
      return { records: gauge.records(), texts };
    });
    await page.close();

    const [first, last] = records;
    assert.deepEqual(
      records.map(({ turn, outcome }) => [turn.id, turn.step, outcome]),
      [1, 2].map((step) => [first.turn.id, step, 'complete']),
    );
    assertWithin(first.perceived_ms, texts[0], 'perceived_ms');
    assertWithin(last.turn.answer_ms, texts[2], 'answer_ms');
    assert.deepEqual(
      [last.turn.first_text_ms, last.perceived_ms, first.turn.answer_ms],
      [first.perceived_ms, null, null],
    );
    assertWithin(last.turn.longest_silence_ms, { from: PAGE_TOOL_MS, to: texts[2].to - texts[1].from }, 'the silence');
    assert.ok(findings(last).includes('silent-wait') && !records.flatMap(findings).includes('slow-submit'));
  });
}
