// The HTML report in each engine, at a desk's width and a phone's.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { ENGINES, launch } from '../support/browser.js';
import { samplePath, streamgauge } from '../support/logs.js';
import { startServer } from '../support/server.js';

const server = await startServer();
after(() => server.close());
const { stdout: html } = streamgauge(['report', samplePath('jsonl'), '--format', 'html']);
const url = server.route((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html));

/** Runs in the page. A frame gives the report its width, since not every driver can size a window. */
async function layOut({ src, width }) {
  const frame = Object.assign(document.createElement('iframe'), { src, width, height: 800 });
  await new Promise((resolve) => document.body.appendChild(frame).addEventListener('load', resolve));
  const report = frame.contentDocument;
  const { color, backgroundColor } = frame.contentWindow.getComputedStyle(report.body);
  const sizes = (selector) => [...report.querySelectorAll(selector)].map((one) => one.getBoundingClientRect());
  return {
    overflow: report.documentElement.scrollWidth - report.documentElement.clientWidth,
    colours: [color, backgroundColor],
    headlineTop: sizes('h1')[0].top,
    drawn: ['.stages', 'svg', 'table'].filter((part) => sizes(part).some((box) => box.width > 100 && box.height > 10)),
  };
}

for (const engine of ENGINES) {
  test(`${engine} draws it in its colours, and fits it to the width`, async (t) => {
    const browser = await launch(engine);
    t.after(() => browser.close());
    const page = await browser.open(server.page('', { kit: false }));
    for (const width of [1100, 360]) {
      const { headlineTop, ...layout } = await page.evaluate(layOut, { src: url, width });
      const colours = ['rgb(26, 32, 43)', 'rgb(246, 246, 243)'];
      assert.deepEqual(layout, { overflow: 0, colours, drawn: ['.stages', 'svg', 'table'] }, `at ${width} px`);
      assert.ok(headlineTop < 200, `the headline is at ${headlineTop} px`);
    }
  });
}
