// Pages on which a reader clicks, types and presses Enter, bare or with a tool on them, for measuring what the tool costs.
import { serveReplies } from './from-screen/backend.js';
import { answerOf } from './from-screen/scenes.js';
import { chatStream, words } from './streams.js';
import { APP } from './suite.js';

// Isolation gives the page a clock of 5 µs instead of 100, and a process of its own.
const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
const [FAST, USUAL] = [
  { start: 300, gap: 2 },
  { start: 300, gap: 1000 / 60 },
];
const QUESTION = 'Tell me about rivers.';
/** Every tool is charged for the time in which streamgauge makes its record. */
const AFTER_ANSWER_MS = 2500;

/** Paragraphs with bold words and a list in them. */
const markdown = (count) =>
  words(count).map((word, index) => {
    if (index % 60 === 59) return `${word}\n\n`;
    if (index % 60 > 40 && index % 6 === 0) return `\n- ${word.trim()}`;
    return index % 17 === 5 ? ` **${word.trim()}**` : word;
  });

const plainText = '(element) => (text) => (element.textContent = text)';

/** Each page's script, how it shows an answer, and where it asks. */
export const PAGES = {
  'fetch, textContent': { mount: plainText, url: (server) => server.stream(chatStream(words(600), FAST)).url },
  'socket, unknown format': {
    mount: plainText,
    url: (server) => serveReplies(server, 'socket', [answerOf([...words(599), '.'], FAST)]),
  },
  'fetch, marked': {
    bundle: 'screen/markdown.js',
    mount: '(element) => (text) => (element.innerHTML = marked.parse(text))',
    url: (server) => server.stream(chatStream(markdown(300), USUAL)).url,
  },
  'fetch, React and Streamdown': {
    bundle: 'screen/streamdown.jsx',
    mount: 'mount',
    url: (server) => server.stream(chatStream(markdown(300), USUAL)).url,
  },
};

/** Runs `measure` on a fresh page. It is given the function that loads the tool at `script` and starts it. */
export async function onPage({ browser, server }, script, body, measure) {
  const page = await browser.newPage();
  await page.goto(server.page(APP + body, { kit: false, headers: ISOLATED }));
  async function startTool() {
    if (script?.endsWith('/index.js')) {
      await page.evaluate(async (url) => void (window.gauge = (await import(url)).install()), script);
    } else if (script) {
      await page.addScriptTag({ url: script });
      await page.evaluate(() => void startWrapper());
    }
    await page.waitForTimeout(500);
  }
  try {
    return await measure(page, startTool);
  } finally {
    await page.close();
  }
}

const bundles = {};

async function onChat(setting, script, { bundle, mount, url }, measure) {
  const renderer = bundle && (await (bundles[bundle] ??= setting.server.bundle(bundle, { minify: true })));
  const scripts = ['/pages/cost/chat.js', renderer].filter(Boolean).map((src) => `<script src="${src}"></script>`);
  const chat = `<script>openChat('${url(setting.server)}', ${mount})</script>`;
  return onPage(setting, script, `<main></main><textarea></textarea>${scripts.join('')}${chat}`, measure);
}

async function submit(page, text) {
  const { x, y } = await page.evaluate(() =>
    document.querySelector('textarea, input').getBoundingClientRect().toJSON(),
  );
  await page.mouse.click(x + 5, y + 5);
  await page.keyboard.type(text, { delay: 40 });
  await page.keyboard.press('Enter');
}

async function ask(page) {
  await submit(page, QUESTION);
  await page.evaluate(() => answered.then(() => {}));
  await page.waitForTimeout(AFTER_ANSWER_MS);
  const records = await page.evaluate(() => window.gauge?.records().map(({ perceived_ms }) => perceived_ms));
  if (records && !(records.length === 1 && records[0])) throw new Error('streamgauge did not time the answer');
}

/** Gives the function that reads the CPU time of the page's main thread and of all its threads, in ms. */
async function cpuClock(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  return async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    const ms = (name) => metrics.find((metric) => metric.name === name).value * 1000;
    return { main: ms('ThreadTime'), all: ms('ProcessTime') };
  };
}

/** The main thread's CPU from the click in the box, and all threads' from the tool's loading. */
export const cpuOf = (setting, script, chat) =>
  onChat(setting, script, chat, async (page, startTool) => {
    const read = await cpuClock(page);
    const empty = await read();
    await startTool();
    const started = await read();
    await ask(page);
    const answered = await read();
    return { main: answered.main - started.main, all: answered.all - empty.all };
  });

/** The longest task in which the tool's script ran, in ms of CPU. It includes the page's own share of that task. */
export const longestTaskOf = (setting, script, chat) =>
  onChat(setting, script, chat, async (page, startTool) => {
    const categories = ['toplevel', 'devtools.timeline', 'disabled-by-default-devtools.timeline', 'v8.execute'];
    await setting.browser.startTracing(page, { categories });
    await page.evaluate(() => console.timeStamp('main'));
    await startTool();
    await ask(page);
    const { traceEvents } = JSON.parse(await setting.browser.stopTracing());
    const main = traceEvents.find(({ args }) => args?.data?.message === 'main');
    const onMain = traceEvents.filter(({ pid, tid }) => pid === main.pid && tid === main.tid);
    const isTool = (url) => url === script || (script?.includes('/npm/') && url?.includes('/npm/'));
    const own = onMain.filter(({ args }) => isTool(args?.data?.url ?? args?.fileName ?? ''));
    const isOwn = (task) => !script || own.some(({ ts }) => ts >= task.ts && ts <= task.ts + task.dur);
    const tasks = onMain.filter((event) => event.name === 'RunTask' && isOwn(event));
    return Math.max(0, ...tasks.map(({ tdur = 0 }) => tdur / 1000));
  });

const TABLE = `<input aria-label="Filter"><table>${'<tr><td>Harbour<td>12.50<td><button>Open</button>'.repeat(3000)}</table>`;
const IDLE_SECONDS = 10;

/** The CPU of all threads in ms a second, on an unchanging page of 3,000 rows, from 2 s after an Enter in its filter. */
export const idleCostOf = (setting, script) =>
  onPage(setting, script, TABLE, async (page, startTool) => {
    const read = await cpuClock(page);
    await startTool();
    await submit(page, 'harbour');
    await page.waitForTimeout(2000);
    const before = await read();
    await page.waitForTimeout(IDLE_SECONDS * 1000);
    return ((await read()).all - before.all) / IDLE_SECONDS;
  });
