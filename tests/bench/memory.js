// Memory after a garbage collection, over many requests and over one long stream.
import { launchChromium } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { chatEvent, chatStream, words } from '../support/streams.js';
import { APP, NOTE_MEMORY } from '../support/suite.js';

const [server, browser] = await Promise.all([startServer(), launchChromium()]);

async function open() {
  const page = await browser.newPage();
  await page.goto(server.page(APP + NOTE_MEMORY));
  await page.evaluate(async () => void (await start()));
  const devtools = await page.context().newCDPSession(page);
  const memory = async () => {
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devtools.send('Runtime.getHeapUsage');
    const { nodes, jsEventListeners } = await devtools.send('Memory.getDOMCounters');
    const wasm = await page.evaluate(() => engineMemory.buffer.byteLength);
    return {
      'heap, MB': (usedSize / 1e6).toFixed(2),
      'Wasm, MB': (wasm / 1e6).toFixed(2),
      nodes,
      listeners: jsEventListeners,
    };
  };
  return { page, memory };
}

const rows = {};
{
  const { page, memory } = await open();
  const urls = Array.from(
    { length: 5 },
    (_, index) => server.stream(chatStream(words(20, 7 + index * 991), { start: 0, gap: 0 })).url,
  );
  for (let done = 1000; done <= 5000; done += 1000) {
    await page.evaluate(async (urls) => {
      // One signal for the page's whole life, as some apps have.
      const { signal } = (window.controller ??= new AbortController());
      for (let made = 0; made < 1000; made += urls.length) {
        let left = urls.length;
        const logged = new Promise((resolve) => {
          const stop = gauge.onRecord(() => --left || resolve(stop()));
        });
        await Promise.all([logged, ...urls.map((url) => chat(url, { signal }))]);
        document.body.replaceChildren();
      }
    }, urls);
    rows[`${done} requests`] = await memory();
  }
}
{
  const { page, memory } = await open();
  const event = chatEvent({ content: words(200).join('') });
  const { url } = server.stream({ steps: Array(Math.ceil(101e6 / event.length)).fill([0, event]) });
  await page.evaluate(async (url) => void (window.reader = (await fetch(url, ASK)).body.getReader()), url);
  for (const megabytes of [20, 40, 60, 80, 100]) {
    await page.evaluate(async (bytes) => {
      for (window.read ??= 0; read < bytes;) read += (await reader.read()).value.length;
    }, megabytes * 1e6);
    rows[`${megabytes} MB of one answer`] = await memory();
  }
}
console.table(rows);
await browser.close();
server.close();
