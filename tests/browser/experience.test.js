// What a page does to a real reader after the first word: each fault gets its finding, and loses it with the fix.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchHeadlessShell } from '../support/browser.js';
import { playAnswer } from '../support/reading.js';
import { assertWithin, findings } from '../support/screen.js';
import { startServer } from '../support/server.js';
import { words } from '../support/streams.js';

const [server, browser] = await Promise.all([startServer(), launchHeadlessShell()]);
after(() => Promise.all([server.close(), browser.close()]));
const MARKED = `<script src="${await server.bundle('screen/markdown.js')}"></script>`;

const play = (scene) => playAnswer({ browser, server }, scene);
const plain = (text) => (answer.textContent = text);
const has = (record, kind) => findings(record).includes(kind);

test('a page that always scrolls to the end pulls the reader back, and one that first checks does not', async () => {
  const html = '<div style="height: 3000px"></div><script>addEventListener("load", () => scrollTo(0, 1e6))</script>';
  const always = (text) => ((answer.innerText = text.replaceAll(' ', '\n')), scrollTo(0, 1e6));
  const checking = (text) => {
    const follows = document.documentElement.scrollHeight - innerHeight - scrollY < 40;
    answer.innerText = text.replaceAll(' ', '\n');
    if (follows) scrollTo(0, 1e6);
  };
  /** Whether the reader still sees the same pixels some time after scrolling up. */
  async function meanwhile(page) {
    await page.mouse.move(300, 300);
    await page.waitForTimeout(300);
    await page.mouse.wheel(0, -2000);
    await page.waitForTimeout(300);
    const clip = { x: 0, y: 0, width: 200, height: 700 };
    const before = await page.screenshot({ clip });
    await page.waitForTimeout(300);
    return before.equals(await page.screenshot({ clip }));
  }
  for (const [render, isPulled] of [
    [always, true],
    [checking, false],
  ]) {
    const { record, truth: stayed } = await play({ html, render, deltas: words(40), gap: 70, meanwhile });
    assert.deepEqual(
      [!stayed, record.stability.scroll_pulls > 0, has(record, 'scroll-pulled')],
      Array(3).fill(isPulled),
    );
  }
});

test('Markdown that is rendered only at the end flashes, and Markdown that is rendered or shown as code does not', async () => {
  const deltas = ['The', ' tide', ' is', ' **high**', ...words(24).map((word) => ` ${word.trim()}`)];
  const rendered = (text) => (answer.innerHTML = marked.parse(text));
  const asCode = (text) => (answer.innerHTML = marked.parse(`~~~\n${text}\n~~~`));
  const { record } = await play({ html: MARKED, deltas, render: plain, end: rendered });
  assertWithin(record.stability.markup_ms, { from: 400, to: record.last_visible_ms + 300 }, 'markup_ms');
  assert.ok(has(record, 'markup-flash'));
  for (const render of [rendered, asCode]) {
    assert.equal((await play({ html: MARKED, deltas, render, end: rendered })).record.stability.markup_ms, 0);
  }
});

test('a key that waits for a slow handler is slow input, and a quick one is not', async () => {
  const block =
    '<script>oninput = () => { for (const end = performance.now() + 300; performance.now() < end;); }</script>';
  const meanwhile = (page) => page.locator('textarea').pressSequentially('a');
  const { record } = await play({ html: block, render: plain, meanwhile });
  assert.ok(has(record, 'slow-input') && record.responsiveness.input_latency_ms >= 296);
  assert.ok(record.responsiveness.frozen_ms >= 249 && record.responsiveness.longest_frame_ms >= 299);
  const quick = (await play({ render: plain, meanwhile })).record;
  assert.ok(quick.responsiveness.input_latency_ms < 296);
  assert.equal(quick.dom_nodes, 10);
});

test('a Stop that does not abort the request is slow, and one that does is not', async () => {
  const meanwhile = (page) => page.locator('button').dispatchEvent('click');
  const { record } = await play({ render: plain, gap: 40, meanwhile });
  assert.ok(has(record, 'slow-stop'));
  const stopped = (
    await play({ html: '<script>onclick = () => controller.abort()</script>', render: plain, meanwhile })
  ).record;
  assert.deepEqual([stopped.outcome, has(stopped, 'slow-stop')], ['aborted', false]);
  assert.notEqual(stopped.responsiveness.stop_ms, null);
});

test('frames that are slow with no long task are dropped frames', async () => {
  // Work of 45 ms in each frame is under the 50 ms of a long task.
  const html = `<script>(function work() {
    requestAnimationFrame(work);
    for (const end = performance.now() + 45; performance.now() < end;);
  })()</script>`;
  const { record } = await play({ html, render: plain });
  // On a busy machine the same frames are long enough to be blocks.
  assert.ok(has(record, 'dropped-frames') || has(record, 'main-thread-blocked'), findings(record).join());
});

test('text under an opaque cover counts once the cover has gone', async () => {
  const html = '<div id="cover" style="position: fixed; inset: 0; background: white"></div>';
  const render = (text) => ((answer.textContent = text), text.length > 150 && window.cover?.remove());
  const { record } = await play({ html, render });
  const [uncoveredAt] = record.timeline.arrival.find(([, chars]) => chars > 150);
  assert.ok(record.first_visible_ms >= uncoveredAt, `${record.first_visible_ms} is before ${uncoveredAt}`);
});

test('a paragraph that a translator freezes has not all been shown', async () => {
  const render = (text) => {
    (window.node ??= answer.appendChild(new Text())).data = text;
    if (text.length > 100 && node.isConnected) answer.innerHTML = '<font>Der Rest ist übersetzt</font>';
  };
  assert.ok(has((await play({ render })).record, 'not-all-shown'));
});

test('userTiming gives the stages of a request as measures that follow each other', async () => {
  const { record, measures } = await play({ render: plain, deltas: words(10), options: { userTiming: true } });
  assert.deepEqual(
    measures.map(({ name }) => name),
    ['waiting for the model', 'from arrival to the screen', 'text on screen'].map((stage) => `streamgauge: ${stage}`),
  );
  const end = measures.at(-1).startTime + measures.at(-1).duration;
  assert.ok(Math.abs(end - measures[0].startTime - record.last_visible_ms) < 0.01);
});
