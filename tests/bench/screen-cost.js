// What the watcher costs a frame, by the length of the answer and the size of the page.

import { launchChromium } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { median } from '../support/stacks.js';
import { words } from '../support/streams.js';

/** Tokens a frame: 500 a second. */
const STEP = 8;
const FRAMES = 90;

/** Times every callback of the kit's that belongs to a frame. The page's own layout is done before them. */
function meter() {
  const raw = { frame: requestAnimationFrame.bind(window), task: scheduler.postTask.bind(scheduler) };
  window.cost = { raw, spent: 0, longest: 0 };
  const timed = (callback) => (argument) => {
    const began = performance.now();
    callback(argument);
    const spent = performance.now() - began;
    cost.spent += spent;
    cost.longest = Math.max(cost.longest, spent);
  };
  cost.timed = timed;
  window.requestAnimationFrame = (callback) => raw.frame(() => document.body.getBoundingClientRect() && timed(callback)());
  scheduler.postTask = (callback, options) => raw.task(timed(callback), options);
  window.MutationObserver = class extends MutationObserver {
    constructor(callback) {
      super(timed(callback));
    }
  };
}

async function play({ deltas, style, step, frames }) {
  const gauge = streamgauge.install();
  await gauge.ready;
  const recorded = new Promise((resolve) => gauge.onRecord(resolve));
  const root = document.getElementById('answer');
  const paragraphs = (text) => `<p>${text.replaceAll(' field.', ' <b>field</b>.').replaceAll('. River', '.</p><p>River')}</p>`;
  const show = {
    textContent: (text) => (root.textContent = text),
    'innerHTML rebuilt': (text) => (root.innerHTML = paragraphs(text)),
    'never shown': () => (root.textContent = performance.now()),
  }[style];
  const answer = gauge.begin();
  let [text, sent] = ['', 0];
  async function frame(count) {
    cost.spent = 0;
    for (const delta of deltas.slice(sent, (sent += count))) {
      cost.timed(answer.push.bind(answer))({ answer: delta });
      text += delta;
    }
    show(text);
    await new Promise((resolve) => cost.raw.frame(() => setTimeout(resolve)));
    return cost.spent;
  }
  // The answer comes quickly up to the stretch that is measured.
  await frame(step);
  while (sent < deltas.length - step * frames) await frame(Math.min(500, deltas.length - step * frames - sent));
  const costs = [];
  while (sent < deltas.length) costs.push(await frame(step));
  const { longest } = cost;
  answer.end();
  return { costs, longest, visibility: (await recorded).visibility };
}

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
// Isolation gives the page's clock a resolution of 5 µs.
const headers = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

console.log(`The kit's milliseconds a frame, over an answer's last ${FRAMES} frames of ${STEP} tokens.\n`);
console.log('| Answer | Other nodes | Tokens | Median | 95th | Longest call, whole answer |\n|---|--:|--:|--:|--:|--:|');
for (const style of ['textContent', 'innerHTML rebuilt', 'never shown']) {
  for (const nodes of [0, 10_000]) {
    for (const tokens of [2000, 20_000]) {
      const others = '<p><b>An</b> <i>older</i></p>'.repeat(nodes / 6);
      const page = await browser.newPage();
      await page.addInitScript(meter);
      await page.goto(server.page(`<div id="answer"></div><aside>${others}</aside>`, { headers }));
      const settings = { deltas: words(tokens), style, step: STEP, frames: FRAMES };
      const { costs, longest, visibility } = await page.evaluate(play, settings);
      if ((visibility === 'seen') === (style === 'never shown')) throw new Error(`${style} gave ${visibility}`);
      const high = costs.toSorted((a, b) => a - b)[Math.floor(costs.length * 0.95)];
      console.log(`| ${[style, nodes, tokens, ...[median(costs), high, longest].map((ms) => ms.toFixed(2))].join(' | ')} |`);
      await page.close();
    }
  }
}
await browser.close();
server.close();
