// What streamgauge costs a page, beside the bare page and Sentry in the same run.
import { gzipSync } from 'node:zlib';
import { PAGES, cpuOf, idleCostOf, longestTaskOf, onPage } from '../support/answer-cost.js';
import { launchChromium } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { median } from '../support/median.js';
import { chatEvent, words } from '../support/streams.js';

const RUNS = Number(process.env.RUNS ?? 7);

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
const setting = { server, browser };
const scripts = {
  'bare page': undefined,
  streamgauge: `${server.origin}/dist/npm/index.js`,
  Sentry: await server.bundle('sentry.js', { minify: true }),
};

/** The browser's fetch is replaced beneath the tool, so that the moment of a chunk's arrival is known. */
const MOCK = '<p id="answer"></p><script>fetch = async () => respond();</script>';

const chunkDelay = (tool) =>
  onPage(setting, scripts[tool], MOCK, async (page, startTool) => {
    await startTool();
    const delays = await page.evaluate(
      async (events) => {
        let source;
        const body = new ReadableStream({ type: 'bytes', start: (controller) => void (source = controller) });
        window.respond = () => new Response(body, { headers: { 'content-type': 'text/event-stream' } });
        const reader = (await fetch('/mock', ASK)).body.getReader();
        const delays = [];
        for (const [event, delta] of events) {
          const [chunk, read] = [new TextEncoder().encode(event), reader.read()];
          await sleep(2);
          const arrived = performance.now();
          source.enqueue(chunk);
          await read;
          delays.push(performance.now() - arrived);
          document.getElementById('answer').textContent += delta;
        }
        return delays;
      },
      words(300).map((content) => [chatEvent({ content }), content]),
    );
    return median(delays);
  });

/** Microseconds for a JSON request that is no model's, with the reading of its reply. */
const otherRequest = (tool, method) =>
  onPage(setting, scripts[tool], MOCK, async (page, startTool) => {
    await startTool();
    const batches = await page.evaluate(async (method) => {
      const batches = [];
      for (let batch = 0; batch < 15; batch++) {
        const replies = Array.from({ length: 200 }, () => Response.json({ id: 7 }));
        window.respond = () => replies.pop();
        const before = performance.now();
        while (replies.length)
          await (await fetch('/api/items', { method, body: method === 'POST' ? '{"a":1}' : null })).json();
        batches.push(((performance.now() - before) * 1000) / 200);
        await sleep(20);
      }
      return batches;
    }, method);
    return median(batches);
  });

const tools = Object.keys(scripts);
/** Takes the tools in turn, starting with another each time, so that drift falls on all alike. */
async function paired(runs, measure) {
  const results = Object.fromEntries(tools.map((tool) => [tool, []]));
  for (let run = 0; run < runs; run++) {
    for (const [index] of tools.entries()) {
      const tool = tools[(index + run) % tools.length];
      results[tool].push(await measure(tool));
    }
  }
  return (tool, compare) => median(results[tool].map((value, run) => compare(value, results['bare page'][run])));
}

const table = {};
const addRow = (name, cell) => (table[name] = Object.fromEntries(tools.slice(1).map((tool) => [tool, cell(tool)])));
for (const [kind, page] of Object.entries(PAGES)) {
  const cpus = await paired(RUNS, (tool) => cpuOf(setting, scripts[tool], page));
  for (const [key, name] of Object.entries({ main: 'main thread', all: 'all threads with start-up' })) {
    const bareMs = cpus('bare page', (times) => times[key]).toFixed(0);
    addRow(`${kind}: ${name}, times the bare page's ${bareMs} ms`, (tool) =>
      cpus(tool, (times, bare) => times[key] / bare[key]).toFixed(2),
    );
  }
  const tasks = await paired(3, (tool) => longestTaskOf(setting, scripts[tool], page));
  const longest = (tool) => tasks(tool, (ms) => ms).toFixed(1);
  addRow(`${kind}: longest task in ms, beside the bare page's ${longest('bare page')}`, longest);
}

const idle = await paired(3, (tool) => idleCostOf(setting, scripts[tool]));
const delays = await paired(3, chunkDelay);
const gets = await paired(3, (tool) => otherRequest(tool, 'GET'));
const posts = await paired(3, (tool) => otherRequest(tool, 'POST'));
const added = (value, bare) => value - bare;
addRow('3,000 idle rows after an Enter, ms a second', (tool) => idle(tool, added).toFixed(1));
addRow('chunk delay, ms', (tool) => delays(tool, added).toFixed(3));
addRow('other GET, µs', (tool) => gets(tool, added).toFixed(1));
addRow('other POST, µs', (tool) => posts(tool, added).toFixed(1));

const gzipKb = async (url) => (gzipSync(await (await fetch(url)).bytes(), { level: 9 }).length / 1000).toFixed(1);
table['gzip until a chat is used, kB'] = {
  streamgauge: await gzipKb(scripts.streamgauge),
  Sentry: await gzipKb(scripts.Sentry),
};
table['gzip of the engine, kB'] = { streamgauge: await gzipKb(`${server.origin}/dist/npm/engine.js`) };
console.table(table);
await browser.close();
server.close();
