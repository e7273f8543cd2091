// Finds and starts the machine's own browser.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { warn } from '../terminal.js';
import { firstLine } from './address.js';
import { restoreSessionStorage } from './login.js';

/** @typedef {import('./options.js').DriverSettings} Settings */

// Playwright takes a second to load, and a static import would make every command wait for it.
const playwright = () => import('playwright-core');

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_CHROMIUM = '/Applications/Chromium.app/Contents/MacOS/Chromium';

/** Wide enough for an app's desktop layout, and small enough to read in a filmstrip. */
const VIEWPORT = { width: 1100, height: 720 };

/** Lighthouse's slow 4G, in bytes a second. DevTools' `latency` is only the least time until a response's headers. */
const SLOW_4G = { offline: false, latency: 150, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };

/** @type {(named: string | undefined, downloaded: string) => import('playwright-core').LaunchOptions[]} */
function candidates(named, downloaded) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = (/** @type {string} */ name) => folders.map((folder) => join(folder, name));
  if (named) {
    const executablePath = [named, ...onPath(named)].find((path) => existsSync(path));
    if (!executablePath) throw new Error(`There is no browser at ${named}. Check --browser and CHROME_PATH.`);
    return [{ executablePath }];
  }
  const paths = [...ON_PATH.flatMap(onPath), MAC_CHROMIUM, downloaded].filter((path) => existsSync(path));
  return [{ channel: 'chrome' }, { channel: 'msedge' }, ...paths.map((executablePath) => ({ executablePath }))];
}

/** @param {Settings} settings */
export async function launch({ browser, watch, timeout }) {
  const { chromium } = await playwright();
  // The command closes the browser itself, once it has kept what was measured.
  const common = {
    headless: !watch,
    timeout: Math.max(timeout, 30_000),
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  let failure;
  for (const candidate of candidates(browser, chromium.executablePath())) {
    for (const chromiumSandbox of [true, false]) {
      try {
        const started = await chromium.launch({ ...common, ...candidate, chromiumSandbox });
        if (!chromiumSandbox) warn("The browser's sandbox does not start here, so it runs without one.");
        return started;
      } catch (/** @type {any} */ error) {
        if (/X ?server|\$DISPLAY/i.test(error.message)) {
          throw new Error(
            '--watch opens a window, and this machine has no display. Leave it out, or run it on a desktop.',
            { cause: error },
          );
        }
        if (!(candidate.channel && /is not found|not supported/.test(error.message))) failure ??= error;
        if (!/sandbox/i.test(error.message)) break;
      }
    }
  }
  if (failure) throw new Error(`The browser did not start: ${firstLine(failure)}. Name another with --browser.`);
  const { version } = createRequire(import.meta.url)('playwright-core/package.json');
  throw new Error(
    `No Chrome, Edge or Chromium was found. Get one with: npx playwright-core@${version} install chromium`,
  );
}

/**
 * @param {import('playwright-core').Browser} browser
 * @param {import('./address.js').Address} address
 * @param {Settings} settings
 */
export async function newContext(browser, { credentials }, { phone, watch, login, insecure }) {
  const screen = phone ? (await playwright()).devices['Pixel 7'] : { viewport: watch ? null : VIEWPORT };
  const context = await browser.newContext({
    ...screen,
    storageState: login?.state,
    httpCredentials: credentials,
    ignoreHTTPSErrors: insecure,
    // The app's Content-Security-Policy may forbid WebAssembly.
    bypassCSP: true,
  });
  if (login) await restoreSessionStorage(context, login.sessionStorage);
  return context;
}

/** @type {(settings: Settings) => Record<string, string>} */
export const labelsOf = ({ phone, cpu }) => ({
  ...(phone && { device: 'phone' }),
  ...(cpu > 1 && { cpu_slowdown: String(cpu) }),
});

/** @type {(browser: import('playwright-core').Browser, settings: Settings) => string[][]} For a report. */
export function describeBrowser(browser, { phone, cpu }) {
  const network =
    '1.6 Mbit/s down, and headers no sooner than 150 ms after a request. The stream gets no added latency';
  return [
    ['Browser', `Chromium ${browser.version()}`],
    ['Device', `${phone ? "A phone's screen" : 'Desktop'}${cpu > 1 ? `, CPU ${cpu} times slower` : ''}`],
    ...(phone ? [['Network', network]] : []),
  ];
}

/** @param {import('playwright-core').Frame} frame One of another site has a process of its own, and the rest share their page's. */
export function sessionOf(frame) {
  const context = frame.page().context();
  return context.newCDPSession(frame).catch(() => context.newCDPSession(frame.page()));
}

/**
 * @param {import('playwright-core').Frame} frame
 * @param {Settings} settings
 */
export async function slowDown(frame, { phone, cpu }) {
  if (!phone && cpu === 1) return;
  const devtools = await sessionOf(frame);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: cpu });
  if (!phone) return;
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', SLOW_4G);
}
