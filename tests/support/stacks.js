// The pages on which the screen's clock is compared with pixels.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pieces, reasoned, scenePage } from './screen.js';
import { INK, film } from './screencast.js';
import { ROOT } from './server.js';
import { recordsOf } from './site.js';
import { chatStream } from './streams.js';

export const FRAME_MS = 1000 / 60;

const PROSE = pieces('The tide comes in twice a day, and it follows the Moon.');
const MARKDOWN = pieces(
  'Tides are **regular**, as [tables](https://example.com/t) show:\n\n1. High\n2. Low\n\n' +
    '```js\nlet t = 12;\n```\n\nThat is all.',
);
const PACE = { start: 200, gap: 50 };
const HTML = `<style>#answer, #answer * { ${INK} } #answer svg { display: none }</style>
  <p>Why?</p><div id="answer"></div>`;

const mounted = () => mount(answer);
const fadeStyles = () => `<style>${readFileSync(join(ROOT, 'tests/node_modules/streamdown/styles.css'))}</style>`;

/** Real libraries from npm, with no `answerRoot`. */
export const STACKS = {
  'React, react-markdown': { bundle: 'react-markdown.jsx', app: mounted },
  'React, Streamdown': { bundle: 'streamdown.jsx', app: mounted },
  'Vue, markdown-it, highlight.js': { bundle: 'vue.js', app: mounted },
  Lit: { bundle: 'lit.js', app: mounted },
};

export const SCENES = {
  'plain DOM': { deltas: PROSE, app: () => (text) => (answer.textContent = text) },
  'text shown 400 ms late': { deltas: PROSE, app: () => (text) => setTimeout(() => (answer.textContent = text), 400) },
  'paint blocked for 250 ms': {
    deltas: PROSE,
    app:
      ({ block }) =>
      (text, delta) => {
        answer.textContent = text;
        if (text === delta) block(250);
      },
  },
  'a 250 ms task just after the paint': {
    deltas: PROSE,
    app:
      ({ block }) =>
      (text, delta) => {
        answer.textContent = text;
        if (text === delta) requestAnimationFrame(() => setTimeout(block, 0, 250));
      },
  },
  'a fade while the main thread is blocked': {
    deltas: PROSE,
    styles: () => '<style>@keyframes fade { from { opacity: 0 } } #answer p { animation: fade 300ms ease-in }</style>',
    app:
      ({ add, block }) =>
      (text, delta) => {
        (answer.firstChild ?? add('<p></p>', answer)).textContent = text;
        if (text === delta) setTimeout(block, 80, 400);
      },
  },
  'rendered in a late animation frame': {
    deltas: PROSE,
    app: () => (text) => setTimeout(() => requestAnimationFrame(() => (answer.textContent = text)), 100),
  },
  'reasoning first': {
    stream: reasoned(pieces('The user asks why. The tide comes in twice, I will say.'), PROSE, PACE),
    app: ({ add }) => {
      const panel = add('<aside></aside>');
      return { reasoning: (text) => (panel.textContent = text), answer: (text) => (answer.textContent = text) };
    },
  },
  'the openai client': {
    bundle: 'openai.js',
    deltas: PROSE,
    app: () => ({ request: askOpenAI, answer: (text) => (answer.textContent = text) }),
  },
  ...STACKS,
  'React, Streamdown, words fading in': {
    bundle: 'streamdown.jsx',
    styles: fadeStyles,
    // Ink goes on changing until the last word is opaque.
    inkGoesOn: true,
    app: () => mount(answer, { animated: true }),
  },
};

export async function stackPage(server, chatScript, { bundle, app, deltas = MARKDOWN, stream, styles }) {
  const script = bundle && (await server.bundle(`screen/${bundle}`));
  const streams = [stream ?? chatStream(deltas, PACE)];
  return scenePage(server, chatScript, { app, script, streams, html: HTML + (styles?.() ?? '') });
}

/** The moment of the page's next POST, as the app made it. The record's own zero is not taken on trust. */
function noteRequests() {
  const hooked = window.fetch;
  window.fetch = (...args) => {
    if (args[1]?.method === 'POST') window.askedAt = performance.timeOrigin + performance.now();
    return hooked(...args);
  };
}

/** One answer on a fresh page: its record, and by how much its first and last moments are later than the pixels. */
async function measure(browser, viewport, prepare, ask) {
  const page = await browser.newPage({ viewport });
  try {
    await prepare(page);
    await page.evaluate(noteRequests);
    const { result: record, first, last } = await film(page, () => ask(page));
    const zero = await page.evaluate(() => window.askedAt);
    const error = (moment, pixels) => (moment === null ? NaN : zero + moment - pixels);
    return { record, first: error(record.first_visible_ms, first), last: error(record.last_visible_ms, last) };
  } finally {
    await page.close();
  }
}

export const sample = (browser, url) =>
  measure(
    browser,
    { width: 400, height: 560 },
    (page) => page.goto(url).then(() => page.evaluate(() => streamgauge.install().ready)),
    (page) => page.evaluate(async () => (await run())[0].record),
  );

/** A smooth animation keeps a compositor without a GPU busy, and the first text queues behind it, out of the page's sight. */
export const PULSING_DOT = '.activity::before { animation: pulse 0.7s infinite alternate !important }';

/** The same on the demo's Leptos chat, asked with the Enter key. `styles` is added to the page's own. */
export const sampleSite = (browser, demoUrl, styles = []) =>
  measure(
    browser,
    { width: 480, height: 700 },
    async (page) => {
      await page.route('**/streamgauge-tokenizer.js', (route) => route.abort());
      await page.goto(`${demoUrl}#/chat?delay=400&rate=20&tokens=12`);
      await page.getByLabel('Message').fill('Why?');
      const rules = [`.answer, .answer * { ${INK} }`, ...styles];
      await page.evaluate((rules) => rules.forEach((rule) => document.styleSheets[0].insertRule(rule)), rules);
    },
    async (page) => (await recordsOf(page, 1, () => page.keyboard.press('Enter')))[0],
  );
