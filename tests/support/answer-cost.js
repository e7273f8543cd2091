// Pages that show an answer of 600 tokens at 500 a second, bare or with a tool on them, for measuring what the tool costs.
import { serveReplies } from './from-screen/backend.js';
import { answerOf } from './from-screen/scenes.js';
import { chatStream, words } from './streams.js';
import { APP } from './suite.js';

// Isolation gives the page a clock of 5 µs instead of 100, and a process of its own.
const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
const PACE = { start: 100, gap: 2 };
const SEEDS = [1, 2];

async function showFetched(url) {
  const element = document.getElementById('answer');
  const record = window.gauge && new Promise((resolve) => gauge.onRecord(resolve));
  let text = '';
  await readLines((await fetch(url, ASK)).body, (line) => {
    const delta = line.startsWith('data: {') && JSON.parse(line.slice(6)).choices[0]?.delta.content;
    if (delta) element.textContent = text += delta;
  });
  await sleep(100);
  if (record && (await record).visibility !== 'seen') throw new Error('streamgauge did not see the answer');
}

async function showFromSocket(url) {
  const record = window.gauge && new Promise((resolve) => gauge.onRecord(resolve));
  const socket = (window.socket ??= new WebSocket(url));
  if (!socket.readyState) await new Promise((resolve) => (socket.onopen = resolve));
  const box = document.querySelector('textarea');
  box.value = 'Tell me about rivers.';
  box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
  socket.send(JSON.stringify({ said: box.value }));
  const element = document.createElement('p');
  box.after(element);
  Object.assign(box, { value: '', disabled: true });
  let text = '';
  await new Promise((resolve) => {
    socket.onmessage = ({ data }) => {
      const [kind, delta] = JSON.parse(data).op;
      if (kind === 'done') resolve();
      else element.textContent = text += delta;
    };
  });
  box.disabled = false;
  // Every tool is charged for the time in which streamgauge makes sure that the answer has ended.
  await sleep(700);
  const { answer_chars, first_answer_ms } = (await record) ?? {};
  if (record && (answer_chars !== text.length || first_answer_ms === null))
    throw new Error('streamgauge did not find the answer');
}

/** Each kind of page: its markup, the function that shows an answer in it, and the URLs of two answers. */
export const PAGES = {
  fetch: {
    body: '',
    show: showFetched,
    answers: (server) => SEEDS.map((seed) => server.stream(chatStream(words(600, seed), PACE)).url),
  },
  socket: {
    body: '<textarea></textarea>',
    show: showFromSocket,
    answers(server) {
      const url = serveReplies(
        server,
        'socket',
        SEEDS.map((seed) => answerOf([...words(599, seed), '.'], PACE)),
      );
      return [url, url];
    },
  },
};

/** Runs `measure` on a fresh page, which it can make load and start the tool at `script`. */
export async function onPage({ browser, server }, script, body, measure) {
  const page = await browser.newPage();
  await page.goto(server.page(`${APP}<p id="answer">Waiting</p>${body}`, { kit: false, headers: ISOLATED }));
  const startTool = async () => {
    if (script) await page.addScriptTag({ url: script });
    await page.evaluate(async () => void (window.streamgauge ? await start() : window.startWrapper?.()));
    await page.waitForTimeout(200);
  };
  try {
    return await measure(page, startTool);
  } finally {
    await page.close();
  }
}

/** CPU time in ms: the main thread's for a page's first answer and its second, and all threads' from the tool's loading to the first's end. */
export const cpuOf = (setting, script, { body, show, answers }) =>
  onPage(setting, script, body, async (page, startTool) => {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable');
    const read = async () => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
    };
    const readings = [await read()];
    await startTool();
    readings.push(await read());
    for (const url of answers(setting.server)) {
      await page.evaluate(show, url);
      readings.push(await read());
    }
    const [empty, started, first, second] = readings;
    return {
      first: first.ThreadTime - started.ThreadTime,
      second: second.ThreadTime - first.ThreadTime,
      all: first.ProcessTime - empty.ProcessTime,
    };
  });

/** The tasks, in ms of CPU, in which the tool's script ran, from its loading to the end of the first answer. */
export const tasksOf = (setting, script, { body, show, answers }) =>
  onPage(setting, script, body, async (page, startTool) => {
    await page.evaluate(() => sleep(100));
    await setting.browser.startTracing(page, {
      categories: ['toplevel', 'devtools.timeline', 'disabled-by-default-devtools.timeline'],
    });
    await startTool();
    await page.evaluate(show, answers(setting.server)[0]);
    const { traceEvents } = JSON.parse(await setting.browser.stopTracing());
    const own = traceEvents.filter(({ args }) => script && args?.data?.url === script && !args.data.requestId);
    const main = own.find(({ name }) => name === 'EvaluateScript');
    const tasks = traceEvents.filter(
      ({ name, pid, tid }) => name === 'RunTask' && pid === main?.pid && tid === main?.tid,
    );
    // Whole tasks, the page's own share of them included, so this is an upper bound.
    const isOwn = (task) => own.some(({ ts, tid }) => tid === task.tid && ts >= task.ts && ts <= task.ts + task.dur);
    return tasks.filter(isOwn).map(({ tdur = 0 }) => tdur / 1000);
  });
