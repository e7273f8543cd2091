// `markup_ms` against the compositor's frames. The film keeps up only on an idle machine.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { playAnswer } from '../support/reading.js';
import { film } from '../support/screencast.js';
import { startServer } from '../support/server.js';
import { words } from '../support/streams.js';

const WITHIN_MS = 100;

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([server.close(), browser.close()]));

/** Runs in the page. Paints each `**` outside code in the film's ink, by a highlight that leaves the DOM alone. */
function inkMarks() {
  const ranges = [];
  const texts = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode());) {
    const at = text.parentElement.closest('code') ? -1 : text.data.indexOf('**');
    if (at >= 0)
      ranges.push(new StaticRange({ startContainer: text, startOffset: at, endContainer: text, endOffset: at + 2 }));
  }
  CSS.highlights.set('marks', new Highlight(...ranges));
}

const html = `<style>::highlight(marks) { background: #f0f; color: #f0f } @keyframes fade { from { opacity: 0 } }</style>
  <script src="${await server.bundle('screen/markdown.js')}"></script>
  <script>new MutationObserver(${inkMarks}).observe(document, { subtree: true, childList: true })</script>`;
const some = (count) => words(count).map((word) => ` ${word.trim()}`);
const deltas = ['The', ...some(12), ' **high', ...some(20), '**', ...some(12)];

const rendered = (text) => (answer.innerHTML = marked.parse(text));
const closed = (text) => (answer.innerHTML = marked.parse(text.split('**').length % 2 ? text : `${text}**`));
const PAGES = {
  'rendered only at the end': { render: (text) => (answer.textContent = text), flashes: true },
  'rendered with its bold text still open': { render: rendered, flashes: true },
  'closed while it streams': { render: closed },
  'closed, and faded in': { render: closed, style: '<style>#answer { animation: fade 1s }</style>' },
  'shown as code': { render: (text) => (answer.innerHTML = marked.parse(`~~~\n${text}\n~~~`)) },
};

for (const [name, { render, style = '', flashes = false }] of Object.entries(PAGES)) {
  test(`Markdown that is ${name} shows raw for as long as the pixels say`, async (t) => {
    const meanwhile = (page) => film(page, () => page.waitForFunction(() => window.hasEnded));
    const end = (text) => ((answer.innerHTML = marked.parse(text)), (window.hasEnded = true));
    const scene = { html: html + style, deltas, gap: 40, render, end, meanwhile };
    const { record, truth } = await playAnswer({ browser, server }, scene);
    const [filmed, measured] = [truth.first ? truth.last - truth.first : 0, record.stability.markup_ms];
    t.diagnostic(`${measured} ms, and ${filmed.toFixed(1)} by the pixels`);
    assert.deepEqual([filmed > 0, measured > 0], [flashes, flashes]);
    assert.ok(Math.abs(measured - filmed) <= WITHIN_MS);
  });
}
