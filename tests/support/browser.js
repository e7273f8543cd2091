import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The engines that `launch` can start. `BROWSERS=chromium` narrows a run. */
export const ENGINES = process.env.BROWSERS?.split(',') ?? ['chromium', 'firefox', 'webkit'];

export const onPath = (program) => execFileSync('which', [program], { encoding: 'utf8' }).trim();

/** A Playwright browser, for tests that need more than `launch` offers. */
export const launchChromium = (args = [], options = {}) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath('chromium'),
    args: ['--disable-gpu', ...args],
    ...options,
  });

/** The same engine without the browser's own interface, whose pages open for a fifth of the CPU. */
export const launchHeadlessShell = () => launchChromium([], { executablePath: onPath('chromium-headless-shell') });

async function launchFirefox() {
  const { default: puppeteer } = await import('puppeteer-core');
  return puppeteer.launch({ browser: 'firefox', executablePath: process.env.FIREFOX ?? onPath('firefox-esr') });
}

/** Playwright and Puppeteer agree on this much. */
const withTabs = (browser) => ({
  async open(url) {
    const page = await browser.newPage();
    await page.goto(url);
    // As text, since Firefox's own conversion drops an object that occurs twice.
    const call = (fn, argument) =>
      `(async () => JSON.stringify({ value: await (${fn})(${JSON.stringify(argument)}) }))()`;
    const evaluate = async (fn, argument) => JSON.parse(await page.evaluate(call(fn, argument))).value;
    return { evaluate, close: () => page.close() };
  },
  close: () => browser.close(),
});

/**
 * A browser with what all engines can do: `open(url)` gives a page with `evaluate(fn, argument)` and `close()`.
 * The argument and the result are JSON. Keep one page open at a time: only the newest is sure to be shown.
 */
export async function launch(engine) {
  if (engine === 'chromium') return withTabs(await launchHeadlessShell());
  if (engine === 'firefox') return withTabs(await launchFirefox());
  if (engine === 'webkit') return (await import('./webkit.js')).launchWebKit();
  throw new Error(`No browser named ${engine}`);
}
