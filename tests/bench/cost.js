// What the kit costs a page, beside the bare page, Sentry and OpenTelemetry in the same run.
import { gzipSync } from 'node:zlib';
import { launchChromium } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { median } from '../support/stacks.js';
import { chatEvent, chatStream, words } from '../support/streams.js';
import { APP } from '../support/suite.js';

const RUNS = Number(process.env.RUNS ?? 15);
// Isolation gives the page a clock of 5 µs instead of 100.
const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
const answers = [1, 2].map((seed) => server.stream(chatStream(words(600, seed), { start: 100, gap: 2 })).url);
const scripts = {
  'bare page': undefined,
  streamgauge: `${server.origin}/dist/streamgauge.js`,
  Sentry: await server.bundle('sentry.js', { minify: true }),
  OpenTelemetry: await server.bundle('open-telemetry.js', { minify: true }),
};

/** Runs `measure` on a fresh page, which it can make load and start the tool. */
async function onPage(tool, measure, body = '') {
  const page = await browser.newPage();
  await page.goto(server.page(`${APP}<p id="answer">Waiting</p>${body}`, { kit: false, headers: ISOLATED }));
  const startTool = async () => {
    if (scripts[tool]) await page.addScriptTag({ url: scripts[tool] });
    await page.evaluate(async () => void (window.streamgauge ? await start() : window.startWrapper?.()));
    await page.waitForTimeout(200);
  };
  try {
    return await measure(page, startTool);
  } finally {
    await page.close();
  }
}

async function showAnswer(url) {
  const element = document.getElementById('answer');
  const record = window.gauge && new Promise((resolve) => gauge.onRecord(resolve));
  let text = '';
  await readLines((await fetch(url, ASK)).body, (line) => {
    const delta = line.startsWith('data: {') && JSON.parse(line.slice(6)).choices[0]?.delta.content;
    if (delta) element.textContent = text += delta;
  });
  await sleep(100);
  if (record && (await record).visibility !== 'seen') throw new Error('The kit did not see the answer');
}

/** The main thread's CPU time in ms for a page's first answer, in which the browser compiles the tool, and for its second. */
const cpu = (tool) =>
  onPage(tool, async (page, startTool) => {
    await startTool();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable');
    const threadTime = async () =>
      (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
    const times = [];
    for (const answer of answers) {
      const before = await threadTime();
      await page.evaluate(showAnswer, answer);
      times.push((await threadTime()) - before);
    }
    return times;
  });

/** The most CPU time that one task spent in the tool's script, from its loading to the end of the answer. */
const longestTask = (tool) =>
  onPage(tool, async (page, startTool) => {
    await page.evaluate(() => sleep(100));
    await browser.startTracing(page, { categories: ['toplevel', 'devtools.timeline', 'disabled-by-default-devtools.timeline'] });
    await startTool();
    await page.evaluate(showAnswer, answers[0]);
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const own = traceEvents.filter(({ args }) => scripts[tool] && args?.data?.url === scripts[tool] && !args.data.requestId);
    const main = own.find(({ name }) => name === 'EvaluateScript');
    const tasks = traceEvents.filter(({ name, pid, tid }) => name === 'RunTask' && pid === main?.pid && tid === main?.tid);
    // Whole tasks, the page's own share of them included, so this is an upper bound.
    const isOwn = (task) => own.some(({ ts, tid }) => tid === task.tid && ts >= task.ts && ts <= task.ts + task.dur);
    return Math.max(0, ...tasks.filter(isOwn).map(({ tdur = 0 }) => tdur / 1000));
  });

/** The browser's fetch is replaced beneath the tool, so that the moment of a chunk's arrival is known. */
const MOCK = '<script>fetch = async () => respond();</script>';

const chunkDelay = (tool) =>
  onPage(
    tool,
    async (page, startTool) => {
      await startTool();
      const delays = await page.evaluate(async (events) => {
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
      }, words(300).map((content) => [chatEvent({ content }), content]));
      return median(delays);
    },
    MOCK,
  );

/** Microseconds for a JSON request that is no model's, with the reading of its reply. */
const otherRequest = (tool, method) =>
  onPage(
    tool,
    async (page, startTool) => {
      await startTool();
      const batches = await page.evaluate(async (method) => {
        const batches = [];
        for (let batch = 0; batch < 15; batch++) {
          const replies = Array.from({ length: 200 }, () => Response.json({ id: 7 }));
          window.respond = () => replies.pop();
          const before = performance.now();
          while (replies.length) await (await fetch('/api/items', { method, body: method === 'POST' ? '{"a":1}' : null })).json();
          batches.push(((performance.now() - before) * 1000) / 200);
          await sleep(20);
        }
        return batches;
      }, method);
      return median(batches);
    },
    MOCK,
  );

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

const cpus = await paired(RUNS, cpu);
const tasks = await paired(3, longestTask);
const delays = await paired(3, chunkDelay);
const gets = await paired(3, (tool) => otherRequest(tool, 'GET'));
const posts = await paired(3, (tool) => otherRequest(tool, 'POST'));
const gzipKb = (bytes) => gzipSync(bytes, { level: 9 }).length / 1000;
const added = (value, bare) => value - bare;

const table = {};
for (const tool of tools.slice(1)) {
  table[tool] = {
    'first answer, times bare': cpus(tool, ([value], [bare]) => value / bare).toFixed(2),
    'second answer': cpus(tool, ([, value], [, bare]) => value / bare).toFixed(2),
    'chunk delay, ms': delays(tool, added).toFixed(3),
    'other GET, µs': gets(tool, added).toFixed(1),
    'other POST, µs': posts(tool, added).toFixed(1),
    'longest task, ms': tasks(tool, (value) => value).toFixed(1),
    'gzip, kB': gzipKb(await (await fetch(scripts[tool])).bytes()).toFixed(1),
  };
}
console.table(table);
const bareMs = answers.map((_, index) => cpus('bare page', (times) => times[index]).toFixed(0));
console.log(`The bare page took ${bareMs.join(' and ')} ms of CPU (median of ${RUNS}).`);
await browser.close();
server.close();
