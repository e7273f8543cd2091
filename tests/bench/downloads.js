// What the kit costs a page that downloads 100 MB that is no model's, though each line has a `text`.
import { launchChromium } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { median } from '../support/median.js';
import { APP } from '../support/suite.js';

const RUNS = Number(process.env.RUNS ?? 9);
const LIMIT = 1.5;

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
const rows = `${JSON.stringify({ id: 1, text: 'A row of an export. '.repeat(5) })}\n`.repeat(5000);
const { url } = server.stream({
  type: 'application/x-ndjson',
  steps: Array(Math.ceil(100e6 / rows.length)).fill([0, rows]),
});

const downloads = {
  fetch: async (url) => {
    const reader = (await fetch(url)).body.getReader();
    while (!(await reader.read()).done);
  },
  XHR: async (url) => {
    const xhr = new XMLHttpRequest();
    xhr.open('GET', url);
    await new Promise((resolve) => ((xhr.onloadend = resolve), xhr.send()));
    return xhr.response.length;
  },
};

/** The main thread's CPU time in ms, on a fresh page. */
async function cpu(download, kit) {
  const page = await browser.newPage();
  await page.goto(server.page(APP, { kit }));
  await page.evaluate(async (kit) => void (kit && (await start()), await sleep(200)), kit);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const threadTime = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value * 1000;
  const before = await threadTime();
  await page.evaluate(download, url);
  const spent = (await threadTime()) - before;
  await page.close();
  return spent;
}

const table = {};
for (const [name, download] of Object.entries(downloads)) {
  const pairs = [];
  for (let run = 0; run < RUNS; run++) {
    const times = {};
    for (const kit of run % 2 ? [true, false] : [false, true]) times[kit ? 'kit' : 'bare'] = await cpu(download, kit);
    pairs.push(times);
  }
  table[name] = {
    'bare page, ms': median(pairs.map(({ bare }) => bare)).toFixed(0),
    'with streamgauge, times that': median(pairs.map(({ kit, bare }) => kit / bare)).toFixed(2),
    limit: LIMIT,
  };
}
console.table(table);
await browser.close();
server.close();
