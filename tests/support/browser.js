import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The engines that `launch` can start. `BROWSERS=chromium` narrows a run. */
export const ENGINES = process.env.BROWSERS?.split(',') ?? ['chromium'];

export const onPath = (program) => execFileSync('which', [program], { encoding: 'utf8' }).trim();

/** A Playwright browser, for tests that need more than `launch` offers. */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath('chromium'), args: ['--disable-gpu', ...args] });

/**
 * A browser with what all engines can do: `open(url)` gives a page with `evaluate(fn, argument)` and `close()`.
 * The argument and the result are JSON.
 */
export async function launch(engine) {
  if (engine !== 'chromium') throw new Error(`No browser named ${engine}`);
  const browser = await launchChromium();
  return {
    async open(url) {
      const page = await browser.newPage();
      await page.goto(url);
      return { evaluate: (fn, argument) => page.evaluate(fn, argument), close: () => page.close() };
    },
    close: () => browser.close(),
  };
}
