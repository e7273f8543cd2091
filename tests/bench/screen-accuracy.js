// How far first_visible_ms and last_visible_ms are from the pixels of a screencast. No sample is left out.

import { launchChromium } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { startServer } from '../support/server.js';
import { median } from '../support/median.js';
import { FRAME_MS, PULSING_DOT, SCENES, sample, sampleSite, stackPage } from '../support/stacks.js';

const SAMPLES = Number(process.env.SAMPLES ?? 9);

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
const chatScript = await server.bundle('screen/chat.js');
const sizes = (errors) => errors.map(Math.abs);
const ms = (value) => value.toFixed(1);

async function row(name, take, { inkGoesOn } = {}) {
  const samples = [];
  while (samples.length < SAMPLES) samples.push(await take());
  const [first, last] = [samples.map((one) => one.first), samples.map((one) => one.last)];
  const [typical, worst] = [median(sizes(first)), Math.max(...sizes(first))];
  const verdict = typical <= FRAME_MS && worst <= 2 * FRAME_MS ? 'met' : 'MISSED';
  const cells = [name, ms(median(first)), ms(typical), ms(worst), inkGoesOn ? '' : ms(median(last)), verdict];
  console.log(`| ${cells.join(' | ')} |`);
}

console.log(`Milliseconds, streamgauge's time minus the pixels', ${SAMPLES} samples a page.`);
console.log(`Target for the first text: ${ms(FRAME_MS)} at the median, ${ms(2 * FRAME_MS)} at worst.\n`);
console.log('| Page | First, median | Median size | Worst size | Last, median | Target |\n|---|--:|--:|--:|--:|---|');
for (const [name, scene] of Object.entries(SCENES)) {
  const url = await stackPage(server, chatScript, scene);
  await row(name, () => sample(browser, url), scene);
}
const demo = await startDemo();
await row('Leptos, the demo', () => sampleSite(browser, demo.url), { inkGoesOn: true });
await row('The demo with a pulsing dot', () => sampleSite(browser, demo.url, [PULSING_DOT]), { inkGoesOn: true });
await demo.close();
await browser.close();
server.close();
