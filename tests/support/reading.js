// A page with one streamed answer, a text box and a Stop button.
import { chatStream, words } from './streams.js';
import { APP } from './suite.js';

/** Runs in the page. `render` is given the text so far, and `end` the whole. */
async function ask({ url, render, end }) {
  let text = '';
  window.controller = new AbortController();
  const reading = async () =>
    readLines((await fetch(url, { ...ASK, signal: controller.signal })).body, (line) => {
      const delta = line.startsWith('data: {') && JSON.parse(line.slice(6)).choices[0]?.delta.content;
      if (delta) render((text += delta));
    });
  await reading().catch(() => {});
  end?.(text);
  return (await logged())[0];
}

/** Streams an answer into a page, while `meanwhile` plays its reader. What that gives is the `truth`. */
export async function playAnswer(
  { browser, server },
  { html = '', deltas = words(60), gap = 25, render, end, options, meanwhile },
) {
  const page = await browser.newPage();
  await page.goto(server.page(`${APP}${html}<div id="answer"></div><textarea></textarea><button>Stop</button>`));
  await page.evaluate(async (options) => void (await start(options)), options);
  const { url } = server.stream(chatStream(deltas, { start: 30, gap }));
  const recorded = page.evaluate(`(${ask})({ url: '${url}', render: ${render}, end: ${end} })`);
  await page.waitForFunction(() => answer.textContent);
  const truth = await meanwhile?.(page);
  const record = await recorded;
  const measures = await page.evaluate(() => performance.getEntriesByType('measure').map((entry) => entry.toJSON()));
  await page.close();
  return { record, truth, measures };
}
