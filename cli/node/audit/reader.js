// What a reader does while an answer streams. Each action gives the reason, if the app does not allow it.
import { setTimeout as sleep } from 'node:timers/promises';
import { stopButtonOf } from '../driver/controls.js';

/** @typedef {(page: import('playwright-core').Page, box: import('../driver/opening.js').Found, stop?: string) => Promise<string | undefined>} Action */

const DRAFT = 'and then what';
const BETWEEN_KEYS_MS = 150;
const WHEEL_NOTCHES = 5;
const NOTCH_PIXELS = 120;
const BUTTON_WITHIN_MS = 2000;

/** @type {Action} */
export async function type(page, { element }) {
  const isOpen = await element.evaluate((box) => {
    box.focus({ preventScroll: true });
    return box.matches(':focus') && !box.readOnly;
  });
  if (!isOpen) return 'The text box takes no input while the app answers.';
  for (const key of DRAFT) {
    await page.keyboard.type(key);
    await sleep(BETWEEN_KEYS_MS);
  }
}

/** @type {Action} */
export async function scrollUp(page, { element }) {
  const box = await element.boundingBox();
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  // The conversation is above the box, unless the box is at the top.
  const y = box && box.y > height / 3 ? Math.max(box.y - 200, box.y / 2) : height * 0.6;
  await page.mouse.move(box ? box.x + box.width / 2 : width / 2, Math.min(y, height * 0.7));
  for (let notch = 0; notch < WHEEL_NOTCHES; notch++) {
    await page.mouse.wheel(0, -NOTCH_PIXELS);
    await sleep(BETWEEN_KEYS_MS);
  }
  return undefined;
}

/** @type {Action} */
export async function pressStop(page, { frame }, selector) {
  const buttons = frame.locator(selector ?? 'button, [role=button]').filter({ visible: true });
  for (const deadline = Date.now() + BUTTON_WITHIN_MS; Date.now() < deadline; await sleep(BETWEEN_KEYS_MS)) {
    const index = selector ? (await buttons.count()) - 1 : await buttons.evaluateAll(stopButtonOf);
    if (index < 0) continue;
    // Playwright would wait for the button to stand still, which on a busy page may take the whole answer.
    await buttons.nth(index).click({ force: true });
    return undefined;
  }
  return selector ? `Nothing visible matches --stop ${selector}.` : 'No Stop button was found. Name it with --stop.';
}
