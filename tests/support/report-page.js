import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { violations } from './site.js';

/** Opens a report at both widths, light and dark, and gives the last page. */
export async function checkReport(browser, file) {
  const opened = await browser.newPage();
  const requested = [];
  opened.on('request', (request) => requested.push(request.url()));
  await opened.goto(pathToFileURL(file).href);
  for (const [width, colorScheme] of [
    [1200, 'light'],
    [360, 'dark'],
  ]) {
    await opened.setViewportSize({ width, height: 800 });
    await opened.emulateMedia({ colorScheme });
    assert.deepEqual(await violations(opened), []);
    assert.equal(await opened.evaluate(() => document.documentElement.scrollWidth), width);
  }
  assert.deepEqual(
    requested.filter((url) => !url.startsWith('data:')),
    [pathToFileURL(file).href],
  );
  return opened;
}
