// The page that `streamgauge origin` shows a browser.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { ENGINES, launch, launchHeadlessShell } from '../support/browser.js';
import { startOrigin } from '../support/path/chain.js';
import { startProxy } from '../support/path/proxies.js';
import { startServer } from '../support/server.js';
import { button, saved } from '../support/site.js';

const origin = await startOrigin();
after(() => origin.close());

for (const engine of ENGINES) {
  describe(engine, () => {
    let browser;
    before(async () => (browser = await launch(engine)));
    after(() => browser.close());

    for (const [lines, expected] of [
      ['', /is buffered.*block-buffer.*proxy_buffering off/s],
      ['proxy_buffering off;', /reaches this browser smoothly/],
    ]) {
      test(`it judges the path through nginx with "${lines}"`, async (t) => {
        const nginx = await startProxy('nginx', lines, origin);
        t.after(nginx.close);
        const page = await browser.open(`http://127.0.0.1:${nginx.port}/any/path`);
        const verdict = await page.evaluate(async () => {
          while (document.querySelector('#actions').hidden) await new Promise((resolve) => setTimeout(resolve, 100));
          return document.querySelector('[role=status]').textContent;
        });
        await page.close();
        assert.match(verdict, expected);
      });
    }
  });
}

describe('its result', { concurrency: true }, () => {
  let browser, server, html;
  before(async () => {
    [browser, server] = await Promise.all([launchHeadlessShell(), startServer()]);
    html = await (await fetch(origin.url, { headers: { accept: 'text/html' } })).text();
  });
  after(() => (server.close(), browser.close()));

  /** The page, from a server whose stream never begins. */
  async function openHanging(headers) {
    const page = await browser.newPage();
    const serve = ({ method }, response) =>
      method === 'GET' && response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(html);
    await page.goto(server.route(serve));
    await button(page, 'Test again').waitFor();
    return page.getByRole('status').textContent();
  }

  test('is copied and saved with its figures, time and browser, and has no advice on the page itself', async () => {
    const page = await browser.newPage({ permissions: ['clipboard-read'] });
    await page.goto(`${origin.url}chat?token=hunter`);
    await page.getByText('This test answer').waitFor();
    await page.evaluate(() => {
      for (const until = performance.now() + 400; performance.now() < until;);
    });
    const text = await saved(page, button(page, 'Download'));
    assert.match(text, /^Th.*First word arrived: \d+ ms.*\/chat\nTime: \d{4}-.*Browser: .*Chrome/s);
    assert.doesNotMatch(text, /hunter|main-thread|render/i);
    await button(page, 'Copy').click();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text);
  });

  test('says so if the stream hangs', async () => {
    assert.match(await openHanging(), /stream failed.*had not ended after 15 s/s);
  });

  test('says so if WebAssembly is forbidden', async () => {
    const headers = { 'content-security-policy': "script-src 'unsafe-inline'" };
    assert.match(await openHanging(headers), /cannot run here.*WebAssembly/s);
  });
});
