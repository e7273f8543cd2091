// Opens the app, and finds its text box.
import { setTimeout as sleep } from 'node:timers/promises';
import { firstLine, shown } from './address.js';
import { rateBoxes, TEXT_BOXES } from './controls.js';
import { CERTIFICATE_ADVICE } from './traffic.js';

/**
 * @typedef {import('playwright-core').Page} Page
 * @typedef {import('./options.js').DriverSettings} Settings
 * @typedef {{ frame: import('playwright-core').Frame, element: import('playwright-core').ElementHandle<any> }} Found
 */

const POLL_MS = 200;
/** A page that has loaded no code for this long has shown what it will. */
const SETTLED_MS = 10_000;
/** A login form that stays this long is no passing state. */
const LOGIN_MS = 2000;
/** An app may show its box before it has connected, so the network is given this long to fall idle. */
const IDLE_WITHIN_MS = 3000;

const LOG_IN = 'Log in once by hand with probe --save-login FILE, then add --login FILE.';

const BASIC_LOGIN = 'Put the right user name and password in the address, before the host: user:password@host.';

/** @type {(page: Page, url: URL, settings: Settings) => Promise<void>} */
export async function visit(page, url, { timeout, watch }) {
  /** @type {import('playwright-core').Response | undefined} */
  let response;
  /** @param {import('playwright-core').Response} one */
  const note = (one) =>
    void (one.request().isNavigationRequest() && one.frame() === page.mainFrame() && (response = one));
  page.on('response', note);
  await page
    .goto(url.href, { timeout, waitUntil: 'domcontentloaded' })
    .finally(() => page.off('response', note))
    .catch((error) => {
      // The browser reports a refusal that has no body as a failed load.
      if (response && /ERR_HTTP_RESPONSE_CODE_FAILURE/.test(error.message)) return;
      if (/ERR_INVALID_AUTH/.test(error.message)) throw new Error(`${shown(url)} asks for a login. ${BASIC_LOGIN}`);
      const [rejection] = /net::ERR_CERT_\w+/.exec(error.message) ?? [];
      if (rejection)
        throw new Error(`The certificate of ${shown(url)} was rejected (${rejection}). ${CERTIFICATE_ADVICE}`);
      const cause =
        error.name === 'TimeoutError'
          ? `nothing came in ${timeout / 1000} s`
          : (/net::\w+/.exec(error.message)?.[0] ?? firstLine(error));
      throw new Error(`There is no page at ${shown(url)}: ${cause}. Check the address, and that the app is running.`);
    });
  const status = response?.status() ?? 200;
  if (status === 401 || status === 403) {
    const advice = /^(basic|digest)/i.test(response?.headers()['www-authenticate'] ?? '') ? BASIC_LOGIN : LOG_IN;
    if (!watch) throw new Error(`${shown(url)} asks for a login (HTTP ${status}). ${advice}`);
  } else if (status >= 400) {
    throw new Error(`There is no page at ${shown(url)}: HTTP ${status}. Check the address, and the app's own log.`);
  }
}

/**
 * Loads the app, and clicks what has to be clicked first. On loading it `again`, a banner may be gone for good.
 * @type {(page: Page, url: URL, settings: Settings, options: { again: boolean }) => Promise<Found>}
 */
export async function openApp(page, url, settings, { again }) {
  // Otherwise an address with a fragment would not be loaded anew.
  await page.goto('about:blank');
  await visit(page, url, settings);
  for (const selector of settings.clicks) {
    const found = await findNamed(page, '--click', selector, settings).catch((error) =>
      again ? null : Promise.reject(error),
    );
    await page.waitForLoadState('networkidle', { timeout: IDLE_WITHIN_MS }).catch(() => {});
    await found?.element.click({ timeout: SETTLED_MS }).catch((error) => {
      throw new Error(`--click ${selector} could not be clicked: ${firstLine(error)}`);
    });
  }
  const box = await findBox(page, settings);
  await page.waitForLoadState('networkidle', { timeout: IDLE_WITHIN_MS }).catch(() => {});
  return box;
}

/**
 * The first visible match in any frame.
 * @type {(page: Page, flag: string, selector: string, settings: Settings) => Promise<Found>}
 */
export async function findNamed(page, flag, selector, settings) {
  const found = await whileLoading(page, settings, async () => {
    for (const frame of page.frames()) {
      const [element] = await frame
        .locator(selector)
        .filter({ visible: true })
        .elementHandles()
        .catch((error) => {
          if (/selector|parsing/i.test(firstLine(error))) throw new Error(`${flag} ${selector}: ${firstLine(error)}`);
          return [];
        });
      if (element) return { frame, element };
    }
  });
  if (!found) throw new Error(`Nothing visible on ${shown(page.url())} matches ${flag} ${selector}.`);
  return found;
}

/** @type {(page: Page, settings: Settings) => Promise<Found>} */
export async function findBox(page, settings) {
  if (settings.input) return findNamed(page, '--input', settings.input, settings);
  let loginSince = Infinity;
  let disabled = false;
  const found = await whileLoading(page, settings, async (keepWaiting) => {
    const best = await bestBox(page);
    // A bare line beside a password field is a user name. A chat may have such a field too, for its API key.
    const hasPassword =
      (!best || best.isPlain) &&
      (await page
        .locator('[type=password]:visible')
        .count()
        .catch(() => 0)) > 0;
    loginSince = hasPassword ? Math.min(loginSince, Date.now()) : Infinity;
    if (Date.now() - loginSince > LOGIN_MS) throw new Error(`${shown(page.url())} asks for a login. ${LOG_IN}`);
    disabled = Boolean(best && !best.usable);
    if (disabled) keepWaiting();
    const [element] = best?.usable && !hasPassword ? await best.locator.elementHandles().catch(() => []) : [];
    return best && element && { frame: best.frame, element };
  });
  if (found) return found;
  if (disabled)
    throw new Error(
      `The text box stayed disabled for ${settings.timeout / 1000} s. See what the app needs with --watch.`,
    );
  throw new Error(
    `There is no text box for a prompt on ${shown(page.url())}. If a control opens the chat, name it with --click; ` +
      'or name the box with --input. Behind a login, use probe --save-login.',
  );
}

/** @param {Page} page */
async function bestBox(page) {
  const inFrames = page.frames().map(async (frame) => {
    // A frame that has not begun to load would be waited for.
    if (!frame.url() || (frame.parentFrame() && !(await (await frame.frameElement()).isVisible()))) return [];
    const boxes = frame.locator(TEXT_BOXES);
    return (await boxes.evaluateAll(rateBoxes)).map((rating, index) => ({
      ...rating,
      frame,
      locator: boxes.nth(index),
    }));
  });
  // A frame may go away while it is searched.
  const boxes = (await Promise.all(inFrames.map((search) => search.catch(() => [])))).flat();
  return boxes
    .filter(({ score }) => score >= 0)
    .toSorted((a, b) => b.score - a.score)
    .at(0);
}

/**
 * Looks until it finds, or the page has settled, or time is up.
 * @template T
 * @param {Page} page
 * @param {Settings} settings
 * @param {(keepWaiting: () => void) => Promise<T | undefined>} look
 */
async function whileLoading(page, { timeout }, look) {
  const began = Date.now();
  let active = began;
  const keepWaiting = () => void (active = Date.now());
  /** @param {import('playwright-core').Request} request */
  const loaded = (request) => void (['document', 'script'].includes(request.resourceType()) && keepWaiting());
  page.on('requestfinished', loaded);
  try {
    for (; Date.now() < Math.min(began + timeout, active + SETTLED_MS); await sleep(POLL_MS)) {
      if (page.isClosed()) throw new Error('The page was closed.');
      const found = await look(keepWaiting);
      if (found) return found;
    }
  } finally {
    page.off('requestfinished', loaded);
  }
}
