// What the watcher costs a frame, by the length of the answer and the size of the page.

import { launchChromium } from '../support/browser.js';
import { costsIn, meter } from '../support/frame-cost.js';
import { startServer } from '../support/server.js';
import { median } from '../support/median.js';
import { words } from '../support/streams.js';

/** Tokens a frame: 500 a second. */
const STEP = 8;
const FRAMES = 90;

async function play({ deltas, style, step, frames }) {
  const gauge = streamgauge.install();
  await gauge.ready;
  const recorded = new Promise((resolve) => gauge.onRecord(resolve));
  const root = document.getElementById('answer');
  const paragraphs = (text) =>
    `<p>${text.replaceAll(' field.', ' <b>field</b>.').replaceAll('. River', '.</p><p>River')}</p>`;
  const show = {
    textContent: (text) => (root.textContent = text),
    'innerHTML rebuilt': (text) => (root.innerHTML = paragraphs(text)),
    'never shown': () => (root.textContent = performance.now()),
  }[style];
  const answer = cost.timed(() => gauge.begin())();
  let [text, sent] = ['', 0];
  async function frame(count) {
    const batch = deltas.slice(sent, (sent += count));
    cost.timed(() => batch.forEach((delta) => answer.push({ answer: delta })))();
    show((text += batch.join('')));
    await new Promise((resolve) => cost.raw.frame(() => cost.raw.timer(resolve)));
    console.timeStamp('frame');
  }
  // The answer comes quickly up to the stretch that is measured.
  await frame(step);
  while (sent < deltas.length - step * frames) await frame(Math.min(200, deltas.length - step * frames - sent));
  while (sent < deltas.length) await frame(step);
  answer.end();
  return (await recorded).visibility;
}

const [server, browser] = await Promise.all([startServer(), launchChromium()]);

console.log(`streamgauge's milliseconds of CPU a frame, over an answer's last ${FRAMES} frames of ${STEP} tokens.\n`);
console.log(
  '| Answer | Other nodes | Tokens | Median | 95th | Longest call, whole answer |\n|---|--:|--:|--:|--:|--:|',
);
for (const style of ['textContent', 'innerHTML rebuilt', 'never shown']) {
  for (const nodes of [0, 10_000]) {
    for (const tokens of [2000, 20_000]) {
      const others = '<p><b>An</b> <i>older</i></p>'.repeat(nodes / 6);
      const page = await browser.newPage();
      await page.addInitScript(meter);
      await page.goto(server.page(`<div id="answer"></div><aside>${others}</aside>`));
      const settings = { deltas: words(tokens), style, step: STEP, frames: FRAMES };
      await browser.startTracing(page, { categories: ['devtools.timeline'] });
      const visibility = await page.evaluate(play, settings);
      const { costs, longest } = costsIn(await browser.stopTracing(), FRAMES);
      if ((visibility === 'seen') === (style === 'never shown')) throw new Error(`${style} gave ${visibility}`);
      const high = costs.toSorted((a, b) => a - b)[Math.floor(costs.length * 0.95)];
      console.log(
        `| ${[style, nodes, tokens, ...[median(costs), high, longest].map((ms) => ms.toFixed(2))].join(' | ')} |`,
      );
      await page.close();
    }
  }
}
await browser.close();
server.close();
