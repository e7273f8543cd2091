// Types a prompt and sends it as a person would.
import { setTimeout as sleep } from 'node:timers/promises';
import { untilMeasuring } from '../../../addons/playwright/inject.js';
import { progress } from '../terminal.js';
import { firstLine } from './address.js';
import { slowDown } from './browser.js';
import { sendButtonOf } from './controls.js';
import { Failure } from './failure.js';
import { findBox, findNamed } from './opening.js';

/**
 * @typedef {import('./opening.js').Found} Found
 * @typedef {'enter' | 'button'} Way
 */

/** The gauge is installed before the box is known, so it is given this selector, and the box this attribute. */
const MARK = 'data-streamgauge-composer';
export const COMPOSER = `[${MARK}]`;

/** Between typing and sending. Some apps take a box's text only after a debounce of 250 ms. */
const PAUSE_MS = 400;
/** A prompt that has shown no effect by then was not sent. */
const EFFECT_WITHIN_MS = 4000;
const CLICK_WITHIN_MS = 3000;
const POLL_MS = 50;
/** A page may show its box before the app is ready, and then lose what was typed. */
const MOST_TRIES = 4;

/**
 * @param {import('playwright-core').Page} page
 * @param {import('./traffic.js').Traffic} traffic
 * @param {import('./options.js').DriverSettings} settings
 */
export function sender(page, traffic, settings) {
  /** @type {Way[]} Narrowed to one by the first prompt that is sent. */
  let ways = settings.send ? ['button'] : ['enter', 'button'];
  const slowed = new WeakSet();

  /** @param {string} prompt */
  async function type(prompt) {
    for (let tries = 1; ; tries++) {
      const box = await findBox(page, settings);
      await untilMeasuring(box.frame);
      if (!slowed.has(box.frame)) await slowDown(box.frame, settings);
      slowed.add(box.frame);
      const failure = await fill(box, prompt).catch((error) => error);
      await sleep(PAUSE_MS);
      // A box may change the text, as by cutting it to a length, so any text will do.
      if (!failure && (await textIn(box))) return box;
      if (tries < MOST_TRIES) continue;
      const cause = failure ? firstLine(failure) : 'The page empties the box.';
      throw new Failure('The prompt could not be typed', `${cause} Name the text box with --input.`);
    }
  }

  /** @type {(box: Found, prompt: string) => Promise<void>} */
  async function fill({ element }, prompt) {
    await element.evaluate((box, mark) => box.setAttribute(mark, ''), MARK);
    // A greeting that covers the page would cover the answer too.
    await element.click({ timeout: CLICK_WITHIN_MS }).catch(() => page.keyboard.press('Escape'));
    await element.fill(prompt, { timeout: CLICK_WITHIN_MS });
  }

  /** @type {(box: Found, way: Way) => Promise<number>} Gives the time, on the page's clock. */
  async function submit({ frame, element }, way) {
    const named = settings.send && (await findNamed(page, '--send', settings.send, settings)).element;
    const button = way === 'button' && (named || (await element.evaluateHandle(sendButtonOf)).asElement());
    const at = await frame.evaluate(() => Date.now());
    if (!button) await page.keyboard.press(way === 'enter' ? 'Enter' : 'ControlOrMeta+Enter');
    else {
      await button.click({ timeout: CLICK_WITHIN_MS, noWaitAfter: true }).catch((error) => {
        throw new Failure(
          'The send button could not be clicked',
          `${firstLine(error)} Name the right one with --send.`,
        );
      });
    }
    return at;
  }

  /**
   * The network's evidence is asked first, because a look into the page costs it time while it is measured.
   * @type {(box: Found, prompt: string, echoesBefore: number) => Promise<boolean>}
   */
  async function wasSent(box, prompt, echoesBefore) {
    const isWayKnown = ways.length === 1;
    const began = Date.now();
    for (let looked = began; !page.isClosed(); await sleep(POLL_MS)) {
      if (traffic.sentTo || (isWayKnown && traffic.hasPosted)) return true;
      const isLate =
        Date.now() > Math.min(Math.max(began, traffic.navigatedAt) + EFFECT_WITHIN_MS, began + settings.timeout);
      if (!isLate && (isWayKnown || Date.now() < looked + PAUSE_MS)) continue;
      looked = Date.now();
      if ((await echoesOf(box, prompt)) > echoesBefore || (await isLocked(box))) return true;
      if (traffic.hasPosted && !(await textIn(box))) return true;
      if (isLate) return false;
    }
    return true;
  }

  return {
    type,

    /**
     * Sends the prompt that `type` has typed, and gives the time of the try that worked, on the page's clock.
     * @type {(box: Found, prompt: string) => Promise<number>}
     */
    async send(box, prompt) {
      for (let tries = 0, index = 0; tries < MOST_TRIES; tries++) {
        if (tries > 0) box = await type(prompt);
        const [way, echoes] = [ways[index % ways.length], await echoesOf(box, prompt)];
        traffic.follow(prompt);
        const at = await submit(box, way);
        if (await wasSent(box, prompt, echoes)) {
          ways = [way];
          return at;
        }
        if (await textIn(box)) index++;
        else progress('The box was emptied, but nothing left the page. The app may not have been ready: trying again.');
      }
      throw new Failure(
        'The prompt did not leave the page',
        'Name the controls with --input and --send, or see what the app needs with --watch.',
      );
    },
  };
}

/** @type {(box: Found) => Promise<string>} Empty if the box has gone. */
const textIn = ({ element }) =>
  element.evaluate((box) => (box.isConnected ? (box.value ?? box.innerText).trim() : '')).catch(() => '');

/** @type {(box: Found) => Promise<boolean>} As an app's box may be while it answers. */
const isLocked = ({ element }) =>
  element.evaluate((box) => box.isConnected && Boolean(box.disabled || box.readOnly)).catch(() => false);

/** @type {(box: Found, prompt: string) => Promise<number>} How often the page shows the prompt outside the box. */
const echoesOf = ({ frame }, prompt) =>
  frame
    .getByText(prompt)
    .evaluateAll((found, composer) => found.filter((element) => !element.closest(composer)).length, COMPOSER)
    .catch(() => 0);
