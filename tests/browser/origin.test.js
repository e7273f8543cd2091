// The page that `streamgauge origin` shows a browser.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launch } from '../support/browser.js';
import { startOrigin } from '../support/path/chain.js';
import { startProxy } from '../support/path/proxies.js';

const [browser, origin] = await Promise.all([launch('chromium'), startOrigin()]);
after(() => Promise.all([browser.close(), origin.close()]));

for (const [lines, expected] of [
  ['', /is buffered.*block-buffer.*proxy_buffering off/s],
  ['proxy_buffering off;', /reaches this browser smoothly/],
]) {
  test(`it judges the path through nginx with "${lines}"`, async (t) => {
    const nginx = await startProxy('nginx', lines, origin);
    t.after(nginx.close);
    const page = await browser.open(`http://127.0.0.1:${nginx.port}/any/path`);
    const verdict = await page.evaluate(async () => {
      while (document.querySelector('button').hidden) await new Promise((resolve) => setTimeout(resolve, 100));
      return document.querySelector('[role=status]').textContent;
    });
    await page.close();
    assert.match(verdict, expected);
  });
}
