// How far the tokens of `streamgauge model` stray from their schedule, as a client on loopback receives them.
// Times count from when the client sends its request. The target: 5 ms at p99 on an idle machine.

import { once } from 'node:events';
import { request } from 'node:http';
import { startSimulatedModel } from '../support/model.js';

const DELAY_MS = 400;
const SECONDS = 3;
const ROUNDS = 3;
const TARGET_MS = 5;
const TOKEN = { 'chat/completions': /"content":"[^"]/, responses: /output_text\.delta/, messages: /"text_delta"/ };

const model = await startSimulatedModel();

async function errorsOf(path, rate) {
  const tokens = rate * SECONDS;
  const messages = [
    { role: 'user', content: `simulate prose tokens=${tokens} rate=${rate} delay=${DELAY_MS} jitter=0` },
  ];
  const asking = request(`${model.url}/v1/${path}`, { method: 'POST' });
  asking.end(JSON.stringify({ model: 'any', stream: true, max_tokens: tokens, messages, input: messages }));
  const answered = once(asking, 'response');
  await once(asking, 'finish');
  const sent = performance.now();
  const [response] = await answered;
  const arrivals = [];
  let unfinished = '';
  response.setEncoding('utf8').on('data', (chunk) => {
    const now = performance.now();
    const events = (unfinished + chunk).split('\n\n');
    unfinished = events.pop();
    for (const event of events) if (TOKEN[path].test(event)) arrivals.push(now - sent);
  });
  await once(response, 'end');
  if (arrivals.length !== tokens) throw new Error(`${path} sent ${arrivals.length} of ${tokens} tokens.`);
  return arrivals.map((ms, index) => Math.abs(ms - DELAY_MS - (index * 1000) / rate));
}

const paths = Object.keys(TOKEN);
for (const [rate, streams] of [
  [40, 1],
  [500, 1],
  [40, 10],
]) {
  const errors = [];
  for (let round = 0; round < ROUNDS; round++) {
    const asked = Array.from({ length: streams }, (_, index) => errorsOf(paths[(round + index) % paths.length], rate));
    errors.push(...(await Promise.all(asked)).flat());
  }
  errors.sort((a, b) => a - b);
  const [p50, p99, max] = [0.5, 0.99, 1].map((share) => errors[Math.ceil(share * errors.length) - 1]);
  console.log(
    `${streams} at once, ${rate} tokens a second, ${errors.length} tokens: off by ${p50.toFixed(1)} ms at p50,`,
    `${p99.toFixed(1)} at p99, ${max.toFixed(1)} at most. Target, ${TARGET_MS} at p99: ${p99 <= TARGET_MS ? 'met' : 'MISSED'}`,
  );
}
await model.close();
