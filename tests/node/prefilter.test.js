// The page's prefilter must pass every exchange that the engine would make a record of.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { looksLikeModelCall, mayAnswer } from '../../crate/js/capture/network/prefilter.js';
import { CHAT_ENDING, chatEvent } from '../support/streams.js';

const engine = (await (await import('../../dist/npm/engine.js')).load(false)).inline();

const SETUP = {
  ...Object.fromEntries(
    'keepText keepCapture timeline fromScreen hasAnswerRoot hasDecoder debug hasLongFrames hasInteractions'
      .split(' ')
      .map((flag) => [flag, false]),
  ),
  labels: '',
  sampleRate: 1,
  seed: '',
  userAgent: '',
};
const CHOICES = {
  method: ['POST', 'GET'],
  path: [
    '/likes',
    '/api/chat',
    '/ask-me',
    '/v1/responses',
    '/models/m:generateContent',
    '/model/m/converse',
    '/runs/stream',
  ],
  body: [
    undefined,
    { likes: 1 },
    { message: 'Why?' },
    { prompt: 'Why?' },
    { model: 'm', text: 'Why?' },
    { model: 'm', query: 'Why?' },
    { messages: [{ role: 'user', content: 'Why?' }] },
    { contents: [{ parts: [{ text: 'Why?' }] }] },
    { inputs: 'Why?' },
    { text: 'Why?' },
    { query: '{ likes }' },
  ],
  status: [200, 429],
  reply: [
    ['text/event-stream', chatEvent({ content: 'Tides' }) + CHAT_ENDING],
    ['application/x-ndjson', '{"message":{"content":"Tides"},"done":true}\n'],
    ['application/json', '{"choices":[{"message":{"content":"Tides"},"finish_reason":"stop"}]}'],
    ['text/plain', 'The tide comes in twice a day because the moon pulls on the water, as it always has.'],
  ],
  hasLength: [true, false],
};

const combinations = Object.entries(CHOICES).reduce(
  (all, [name, values]) => all.flatMap((some) => values.map((value) => ({ ...some, [name]: value }))),
  [{}],
);

test('whatever the engine records, the prefilter passes', () => {
  let [recorded, keptOut] = [0, 0];
  const missed = combinations.filter(({ method, path, body, status, reply: [type, text], hasLength }) => {
    if (method === 'GET' && body) return false;
    const sent = { method, url: `https://a.test${path}`, body: body ? JSON.stringify(body) : null };
    const headers = [['content-type', type], ...(hasLength ? [['content-length', String(text.length)]] : [])];
    const request = {
      ...sent,
      id: 1,
      start: 0,
      epoch: 0,
      transport: 'fetch',
      headers: [],
      about: '',
      matched: false,
      wrapped: false,
    };
    const inputs = [
      { request },
      ...[{ head: [status, headers] }, { text }, 'closed'].map((event) => ({ on: [1, event] })),
      'pageHide',
    ];
    const batch = { ask: { progress: false, capture: false }, events: inputs.map((input, at) => [at, input]) };
    const { outputs } = JSON.parse(engine.start(JSON.stringify(SETUP))(JSON.stringify(batch), new Uint8Array()));
    const isRecorded = outputs.some((output) => output.record);
    const passes = looksLikeModelCall(sent) || mayAnswer(sent, status, new Headers(headers));
    recorded += isRecorded;
    keptOut += !passes;
    return isRecorded && !passes;
  });
  assert.deepEqual(missed.slice(0, 5), []);
  assert.ok(recorded > 100 && keptOut > 50, `${recorded} were recorded, and ${keptOut} kept out`);
});
