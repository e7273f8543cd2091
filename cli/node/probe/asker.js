// Types a prompt, sends it as a person would, and waits for its record.
import { setTimeout as sleep } from 'node:timers/promises';
import { awaitAnswer, NoAnswer } from '../../../addons/playwright/answer.js';
import { untilMeasuring } from '../../../addons/playwright/inject.js';
import { firstLine, slowDown } from './browser.js';
import { findBox, findNamed, shown } from './chat.js';
import { sendButtonOf } from './controls.js';

/** @typedef {import('./chat.js').Found} Found */

/** The gauge is installed before the box is known, so it is given this selector, and the box this attribute. */
const MARK = 'data-streamgauge-composer';
export const COMPOSER = `[${MARK}]`;

/** Between typing and sending. Some apps take a box's text only after a debounce of 250 ms. */
const PAUSE_MS = 400;
/** If Enter has shown no effect by then, it does not send. */
const EFFECT_WITHIN_MS = 4000;
const CLICK_WITHIN_MS = 3000;

/**
 * @param {import('playwright-core').Page} page
 * @param {import('../../../addons/playwright/inject.js').Log} log
 * @param {import('./settings.js').Settings} settings
 */
export function asker(page, log, settings) {
  /** @type {boolean | undefined} Learnt from the first prompt. */
  let enterSends = settings.send ? false : undefined;
  const slowed = new WeakSet();
  const traffic = followPrompt(page);

  /** @type {(box: Found, prompt: string) => Promise<number>} */
  async function send(box, prompt) {
    const now = () => box.frame.evaluate(() => Date.now());
    if (enterSends !== false) {
      const [at, echoes] = [await now(), enterSends ? 0 : await echoesOf(box, prompt)];
      await page.keyboard.press('Enter');
      enterSends ??= await tookEffect(box, prompt, async () => traffic.left || (await echoesOf(box, prompt)) > echoes);
      if (enterSends) return at;
      await type(box, prompt);
    }
    const button = settings.send
      ? (await findNamed(page, '--send', settings.send, settings)).element
      : (await box.element.evaluateHandle(sendButtonOf)).asElement();
    const at = await now();
    if (!button) await page.keyboard.press('ControlOrMeta+Enter');
    await button?.click({ timeout: CLICK_WITHIN_MS }).catch((error) => {
      throw new Error(`The send button could not be clicked: ${firstLine(error)} Name the right one with --send.`);
    });
    return at;
  }

  /**
   * @param {string} prompt
   * @param {() => Promise<unknown>} [beforeSending]
   */
  return async function ask(prompt, beforeSending) {
    const box = await findBox(page, settings);
    await untilMeasuring(box.frame);
    if (!slowed.has(box.frame)) await slowDown(box.frame, settings);
    slowed.add(box.frame);
    await box.element.evaluate((element, mark) => element.setAttribute(mark, ''), MARK);
    // A greeting that covers the page would cover the answer too.
    await box.element.click({ timeout: CLICK_WITHIN_MS }).catch(() => page.keyboard.press('Escape'));
    await type(box, prompt);
    await beforeSending?.();
    traffic.follow(prompt);
    try {
      return await awaitAnswer(page, log, () => send(box, prompt), {
        timeout: settings.timeout,
        giveUp: () => traffic.failure,
      });
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      // Some apps send each keystroke, so that Enter sends only a signal.
      const advice =
        traffic.left || enterSends
          ? "The prompt was sent: check the app's backend, or allow longer with --timeout."
          : 'The prompt was not seen to leave the page: name the controls with --input and --send, or try --watch.';
      throw new Error(`${error.message} ${advice}`, { cause: error });
    }
  };
}

/** @type {(box: Found, prompt: string) => Promise<void>} */
async function type({ element }, prompt) {
  await element.fill(prompt).catch((error) => {
    throw new Error(`The prompt could not be typed: ${firstLine(error)} Name the text box with --input.`);
  });
  await sleep(PAUSE_MS);
}

/** @type {(box: Found, prompt: string) => Promise<number>} */
const echoesOf = ({ frame }, prompt) =>
  frame
    .getByText(prompt)
    .count()
    .catch(() => 0);

/**
 * Whether Enter sent the prompt, going by the box, or else by `otherSign`.
 * @type {(box: Found, prompt: string, otherSign: () => Promise<boolean>) => Promise<boolean>}
 */
async function tookEffect({ element }, prompt, otherSign) {
  const read = () =>
    element.evaluate((box) => (box.isConnected && !box.disabled && !box.readOnly ? (box.value ?? box.innerText) : ''));
  const squeezed = (/** @type {string} */ text) => text.replace(/\s/g, '');
  for (const deadline = Date.now() + EFFECT_WITHIN_MS; Date.now() < deadline;) {
    await sleep(PAUSE_MS);
    // The box cannot be read if the page has moved on.
    if (squeezed(await read().catch(() => '')) !== squeezed(prompt) || (await otherSign())) return true;
  }
  return false;
}

/**
 * Notes whether the prompt left the page, and whether its request failed. In an unknown format a failed request has
 * no record until the gauge gives up waiting, which takes minutes.
 * @param {import('playwright-core').Page} page
 */
function followPrompt(page) {
  /** @type {string[]} */
  let spellings = [];
  const traffic = {
    left: false,
    /** @type {Error | undefined} */
    failure: undefined,
    /** @param {string} prompt */
    follow(prompt) {
      const encoded = encodeURIComponent(prompt);
      spellings = [prompt, JSON.stringify(prompt).slice(1, -1), encoded, encoded.replaceAll('%20', '+')];
      Object.assign(traffic, { left: false, failure: undefined });
    },
  };
  /** @param {unknown} payload */
  const holds = (payload) => spellings.some((spelling) => String(payload).includes(spelling));
  /** @param {import('playwright-core').Request} request */
  const carries = (request) => holds(request.url()) || holds(request.postData());
  /** @type {(request: import('playwright-core').Request, cause: string) => void} */
  const fail = (request, cause) => {
    if (carries(request))
      traffic.failure = new Error(
        `The request to ${shown(request.url())} failed with ${cause}. Check the app's backend.`,
      );
  };
  page.on('request', (request) => carries(request) && Object.assign(traffic, { left: true, failure: undefined }));
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => (traffic.left ||= holds(payload))));
  page.on('response', (response) => response.status() >= 400 && fail(response.request(), `HTTP ${response.status()}`));
  page.on('requestfailed', (request) => {
    const cause = request.failure()?.errorText ?? '';
    // An app may cancel a stream that it has read to its last event.
    if (cause !== 'net::ERR_ABORTED') fail(request, cause);
  });
  return traffic;
}
