// What finding answers from the screen costs: a socket's message while no question waits, and a frame while one does.

import { socketRoute } from '../support/from-screen/backend.js';
import { launchChromium } from '../support/browser.js';
import { costsIn, meter } from '../support/frame-cost.js';
import { startServer } from '../support/server.js';
import { median } from '../support/median.js';
import { words } from '../support/streams.js';

const [RUNS, MESSAGES] = [15, 20_000];
const FRAMES = 240;

const [server, browser] = await Promise.all([startServer(), launchChromium()]);

/** Microseconds for each message. They are dispatched by hand, since the network's own cost would drown the kit's. */
async function timeMessages({ url, count, hasKit }) {
  if (hasKit) await streamgauge.install().ready;
  const socket = new WebSocket(url);
  await new Promise((resolve) => (socket.onopen = resolve));
  const data = JSON.stringify({ kind: 'presence', text: 'word '.repeat(40) });
  socket.onmessage = (event) => event.data;
  const time = (act) => {
    const start = performance.now();
    for (let done = 0; done < count; done++) act();
    return ((performance.now() - start) * 1000) / count;
  };
  return [time(() => socket.dispatchEvent(new MessageEvent('message', { data }))), time(() => socket.send(data))];
}

const silent = socketRoute(server, () => {});
const extras = [];
for (let run = 0; run < RUNS; run++) {
  const pair = [];
  for (const hasKit of [false, true]) {
    const page = await browser.newPage();
    await page.goto(server.page(''));
    pair.push(await page.evaluate(timeMessages, { url: silent, count: MESSAGES, hasKit }));
    await page.close();
  }
  extras.push(pair[1].map((time, index) => time - pair[0][index]));
}
const [received, sent] = [0, 1].map((index) => median(extras.map((extra) => extra[index])).toFixed(2));
console.log(
  `With no question waiting, a message costs ${received} µs more to receive and ${sent} µs more to send (median of ${RUNS} runs).\n`,
);

/** Asks a question, and shows one of the socket's messages in each frame. */
async function answer({ url, pieces, style }) {
  const gauge = streamgauge.install();
  await gauge.ready;
  const recorded = new Promise((resolve) => gauge.onRecord(resolve));
  const socket = new WebSocket(url);
  await new Promise((resolve) => (socket.onopen = resolve));
  const [box, root] = document.querySelectorAll('textarea, #answer');
  cost.timed(() => box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true })))();
  cost.timed(() => socket.send(box.value))();
  let text = '';
  socket.onmessage = (event) => (text += JSON.parse(cost.timed(() => event.data)()).piece);
  for (const piece of pieces) {
    socket.dispatchEvent(new MessageEvent('message', { data: JSON.stringify({ piece }) }));
    if (style === 'textContent') root.textContent = text;
    else root.innerHTML = `<p>${text.replaceAll('. River', '.</p><p>River')}</p>`;
    await new Promise((resolve) => cost.raw.frame(() => cost.raw.timer(resolve)));
    console.timeStamp('frame');
  }
  return (await recorded).answer_chars === text.length;
}

console.log(
  `streamgauge's milliseconds of CPU a frame, over all ${FRAMES} frames of an answer that comes by a socket.\n`,
);
console.log('| Answer | Other nodes | Median | 95th | Longest call |\n|---|--:|--:|--:|--:|');
for (const style of ['textContent', 'innerHTML rebuilt']) {
  for (const nodes of [0, 50_000]) {
    const others = '<p><b>An</b> <i>older</i></p>'.repeat(nodes / 6);
    const page = await browser.newPage();
    await page.addInitScript(meter);
    await page.goto(
      server.page(`<textarea>Tell me about rivers.</textarea><div id="answer"></div><aside>${others}</aside>`),
    );
    await browser.startTracing(page, { categories: ['devtools.timeline'] });
    const isFound = await page.evaluate(answer, { url: silent, pieces: words(FRAMES), style });
    const { costs, longest } = costsIn(await browser.stopTracing(), FRAMES);
    if (!isFound) throw new Error(`The answer was not found whole, with ${style}`);
    const high = costs.toSorted((a, b) => a - b)[Math.floor(costs.length * 0.95)];
    console.log(`| ${[style, nodes, ...[median(costs), high, longest].map((ms) => ms.toFixed(2))].join(' | ')} |`);
    await page.close();
  }
}
await browser.close();
server.close();
