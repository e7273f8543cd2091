// The simulated model behind every real app, and the questions that it can answer.

import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { pieces } from '../support/screen.js';
import { startServer } from '../support/server.js';
import { CHAT_ENDING, chatEvent, sse } from '../support/streams.js';

const FIRST_TOKEN_MS = 600;
const TOKEN_GAP_MS = 50;

/** Each answer's first word occurs nowhere else, so that it can be found in pixels and in a network log. */
export const QUESTIONS = [
  {
    name: 'Enter',
    prompt: 'Why do some horses have stripes?',
    answer:
      'Zebras are thought to wear stripes because biting flies find it hard to land on them. The pattern of each animal is its own, and foals learn it within days.',
  },
  {
    name: 'click',
    click: true,
    prompt: 'What keeps time in a wristwatch?',
    answer:
      'Quartz does, in most of them. A sliver of the crystal **rings** at a steady pitch when a current passes, and a small circuit counts the beats into seconds.',
  },
  {
    name: 'tool step',
    prompt: 'Please look up the largest planet.',
    reasoning: 'The reader wants a planet, so I should compare their sizes first.',
    answer:
      'Jupiter is the largest by far. It holds more than twice the mass of all the other planets together, and its great storm is wider than the whole of our world.',
  },
  {
    name: 'stall',
    stall: { after: 9, ms: 3000 },
    prompt: 'Which gas glows blue in a lamp?',
    answer:
      'Xenon gives a bluish light when a spark crosses it. It is rare in the air, which makes it costly, so it is kept for cinema projectors and camera flashes.',
  },
  { name: 'one word', prompt: 'Name the old capital of Japan in one word.', answer: 'Kyoto' },
  {
    name: 'list, table and code',
    isRich: true,
    prompt: 'How do I steep green tea?',
    answer: [
      'Brewing takes three steps:',
      '1. Heat the water\n2. Add the leaves\n3. Wait a little',
      '| Leaf | Minutes |\n|---|---|\n| Sencha | one |\n| Bancha | two |',
      '```python\nfor cup in cups:\n    pour(cup)\n```',
      'Then drink it while it is still warm.',
    ].join('\n\n'),
  },
];

/** The reader presses Stop in the middle of this one. */
export const STOPPED = {
  name: 'stopped',
  prompt: 'Tell me all about the ice of mountains.',
  answer: `Glaciers creep downhill under their own weight. ${Array.from({ length: 20 }, (_, year) => `In year ${year + 1} more snow falls, and packs the old snow tighter.`).join(' ')}`,
};

/** The model answers this one with HTTP 500. */
export const FAILING = { name: 'failure', prompt: 'What will the weather be like tomorrow?' };
const FAILURE = 'The server had an error while processing your request.';
const fails = (prompt) => prompt.includes(FAILING.prompt);

/** What an app asks for beside the answer, in one object that serves for each. */
const SIDE_REPLY = {
  title: 'A few facts of nature',
  tags: ['General'],
  follow_ups: ['Could you say more about that?', 'How was this first found out?', 'Where can I read further?'],
};

/** Yields OpenAI deltas at the model's pace. A prompt that is not one of the questions gets the first one's answer, and its own last word. */
async function* generate(prompt) {
  const other = { answer: QUESTIONS[0].answer.replace('days', prompt.match(/[a-z]+/gi).at(-1)) };
  const { reasoning, answer, stall } =
    [...QUESTIONS, STOPPED].find((question) => prompt.includes(question.prompt)) ?? other;
  await sleep(FIRST_TOKEN_MS);
  for (const piece of reasoning ? pieces(reasoning) : []) {
    yield { reasoning_content: piece };
    await sleep(TOKEN_GAP_MS);
  }
  for (const [index, content] of pieces(answer).entries()) {
    yield { content };
    await sleep(index === stall?.after ? stall.ms : TOKEN_GAP_MS);
  }
}

const sendJson = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const startEvents = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();

async function completeChat(request, response) {
  const { stream, messages } = await json(request);
  if (!stream) {
    const message = { role: 'assistant', content: JSON.stringify(SIDE_REPLY) };
    return sendJson(response, { model: 'simulated', choices: [{ index: 0, message, finish_reason: 'stop' }] });
  }
  const prompt = JSON.stringify(messages.at(-1).content);
  if (fails(prompt)) return sendJson(response, { error: { message: FAILURE, type: 'server_error' } }, 500);
  startEvents(response);
  for await (const delta of generate(prompt)) response.write(chatEvent(delta));
  response.end(CHAT_ENDING);
}

async function answerDeepChat(request, response) {
  const { messages } = await json(request);
  if (fails(messages.at(-1).text)) return sendJson(response, { error: FAILURE }, 500);
  startEvents(response);
  for await (const { content } of generate(messages.at(-1).text)) if (content) response.write(sse({ text: content }));
  response.end();
}

async function answerFlowise(request, response) {
  const { question } = await json(request);
  const send = (event, data) => response.write(`message:\n${sse({ event, data })}`);
  startEvents(response);
  if (fails(question)) return (send('error', FAILURE), response.end());
  let hasStarted = false;
  for await (const { content } of generate(question)) {
    if (!content) continue;
    if (!hasStarted) send('start', content);
    hasStarted = true;
    send('token', content);
  }
  send('end', '[DONE]');
  response.end();
}

async function answerN8n(request, response) {
  const { chatInput } = await json(request);
  const metadata = { nodeId: 'agent', nodeName: 'AI Agent', itemIndex: 0, runIndex: 0 };
  const send = (type, content) =>
    response.write(`${JSON.stringify({ type, content, metadata: { ...metadata, timestamp: Date.now() } })}\n`);
  response.writeHead(200, { 'content-type': 'application/json' });
  send('begin');
  if (fails(chatInput)) return (send('error', FAILURE), response.end());
  for await (const { content } of generate(chatInput)) if (content) send('item', content);
  send('end');
  response.end();
}

function answerSocket(socket) {
  socket.once('message', async (prompt) => {
    if (fails(String(prompt))) return socket.close(1011);
    for await (const { content } of generate(String(prompt))) if (content) socket.send(content);
    socket.close();
  });
}

/** A test server with OpenAI's API under /v1, and the backends of the JavaScript components. */
export async function startModel() {
  const server = await startServer();
  server.route((_, response) => sendJson(response, { data: [{ id: 'simulated', object: 'model' }] }), '/v1/models');
  server.route(completeChat, '/v1/chat/completions');
  server.route(answerDeepChat, '/deep-chat');
  server.route((_, response) => sendJson(response, { isStreaming: true }), '/api/v1/chatflows-streaming/flow');
  server.route((_, response) => sendJson(response, {}), '/api/v1/public-chatbotConfig/flow');
  server.route(answerFlowise, '/api/v1/prediction/flow');
  server.route(answerN8n, '/webhook/chat');
  new WebSocketServer({ server: server.httpServer }).on('connection', answerSocket);
  return server;
}
