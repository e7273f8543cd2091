import { awaitTurn, DEFAULT_TIMEOUT_MS } from './answer.js';
import { inject } from './inject.js';

/** @type {WeakSet<object>} */
const measured = new WeakSet();

/** @type {typeof import('streamgauge/playwright').measure} */
export async function measure(given, { timeout = DEFAULT_TIMEOUT_MS, ...options } = {}) {
  const page = /** @type {import('playwright-core').Page} */ (given);
  if (typeof page?.mainFrame !== 'function') throw new TypeError("measure takes Playwright's Page.");
  if (measured.has(page)) throw new Error('This page is already measured. Use what the first measure(page) gave.');
  const log = await inject(page, options);
  measured.add(page);

  // A Content-Security-Policy may forbid WebAssembly. Only Chromium can lift it for a page that is already open.
  if (page.context().browser()?.browserType().name() === 'chromium') {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Page.enable');
    await devtools.send('Page.setBypassCSP', { enabled: true });
  }
  return {
    async answer(action) {
      const records = await awaitTurn(page, log, async () => void (await action()), { timeout });
      return records[records.length - 1];
    },
    records: async () => [...log.records],
  };
}
