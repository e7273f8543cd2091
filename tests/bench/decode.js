// The time that the kit adds to reading a stream, at one and ten times a size, event by event and byte by byte.
// Bodies come from memory through `gauge.wrap`: no network is in the figures, but the pass-through stream is.
import { launch } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { chatEvent, sse, words } from '../support/streams.js';

const RUNS = 2;
const SSE = 'text/event-stream';
const line = (response) =>
  `${JSON.stringify({ model: 'm', created_at: '2026-03-01T09:30:00.25Z', response, done: false })}\n`;
const chat = (content) => chatEvent({ content });

// Each makes the reads of a body of so many words.
const CASES = {
  'OpenAI chat, an event a read': [SSE, 2000, (deltas) => deltas.map(chat)],
  'OpenAI chat, 100 events a read': [
    SSE,
    5000,
    (deltas) =>
      deltas
        .map(chat)
        .join('')
        .match(/(.*\n\n){100}/g),
  ],
  'Ollama, a line a read': ['application/x-ndjson', 2000, (deltas) => deltas.map(line)],
  'home-made, an event a read': [SSE, 2000, (deltas) => deltas.map((content) => sse({ type: 'token', content }))],
  'OpenAI chat, byte by byte': [SSE, 100, (deltas) => [...deltas.map(chat).join('')]],
  'one long event, byte by byte': [SSE, 2000, (deltas) => [...chat(deltas.join(''))]],
  'one long line, byte by byte': ['application/json', 2000, (deltas) => [...line(deltas.join(''))]],
};

async function timeInPage({ type, reads, runs }) {
  const gauge = streamgauge.install();
  await gauge.ready;
  const encoder = new TextEncoder();
  const bare = async () => {
    let next = 0;
    const pull = (controller) =>
      next < reads.length ? controller.enqueue(encoder.encode(reads[next++])) : controller.close();
    return new Response(new ReadableStream({ pull }), { headers: { 'content-type': type } });
  };
  const time = async (fetch) => {
    const start = performance.now();
    const response = await fetch('/chat', { method: 'POST', body: '{"model":"m","prompt":"Hi"}' });
    for (const reader = response.body.getReader(); !(await reader.read()).done;);
    return performance.now() - start;
  };
  const [without, withKit] = [[], []];
  let record;
  for (let run = 0; run < runs; run++) {
    without.push(await time(bare));
    const recorded = new Promise((resolve) => gauge.onRecord(resolve));
    withKit.push(await time(gauge.wrap(bare)));
    record = await recorded;
  }
  return { ms: Math.min(...withKit) - Math.min(...without), chars: record.answer_chars };
}

const [server, browser] = await Promise.all([startServer(), launch('chromium')]);
const page = await browser.open(server.page());

async function addedMs([type, , readsOf], size) {
  const deltas = words(size);
  const reads = readsOf(deltas);
  const { ms, chars } = await page.evaluate(timeInPage, { type, reads, runs: RUNS });
  if (chars !== deltas.join('').length) throw new Error(`Only ${chars} characters were decoded`);
  return { ms, reads: reads.length };
}

const rows = {};
for (const [name, spec] of Object.entries(CASES)) {
  const [small, large] = [await addedMs(spec, spec[1]), await addedMs(spec, spec[1] * 10)];
  const round = (value) => Number(value.toFixed(1));
  rows[name] = {
    reads: small.reads,
    ms: round(small.ms),
    'ms at 10×': round(large.ms),
    ratio: round(large.ms / small.ms),
    'µs a read at 10×': round((1000 * large.ms) / large.reads),
  };
}
console.table(rows);
server.close();
await browser.close();
