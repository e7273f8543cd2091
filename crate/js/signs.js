// While a submit waits, looks now and then at how the page shows that it is answering.
import { pathOf } from './boxes.js';

export const CONTROL = 'button,[role=button],input[type=submit],input[type=button]';
const STOP = /(^|[^a-z])(stop|abort|interrupt)([^a-z]|$)/i;
/** Only the record's delay depends on this. Its moments are the text's. */
const EVERY_MS = 150;
/** The composer comes last in a page, after the history's many buttons. */
const MOST_CONTROLS = 60;
const LONGEST_LABEL = 30;

/** @type {(control: Element) => boolean} An icon's only name may be its id or class. */
export function isStop(control) {
  const names = ['aria-label', 'title', 'id', 'class'].map((name) => control.getAttribute(name));
  const label = control.textContent?.trim() ?? '';
  return STOP.test([...names, label.length <= LONGEST_LABEL && label].join(' ').replace(/([a-z])([A-Z])/g, '$1 $2'));
}

/**
 * @param {import('./outbox.js').Outbox} outbox
 * @param {(box: Element) => string} textOf
 */
export function createSigns(outbox, textOf) {
  /** @type {any} The box of the latest question. */
  let box;
  /** @type {Set<any>} The document and the shadow roots around it. */
  let scopes = new Set([document]);
  let [isFilled, isBusy] = [false, false];
  /** @type {Element[]} What looked busy before anything was asked says nothing. */
  let before = [];
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;

  /** @returns {Element[]} */
  function busyElements() {
    const all = (/** @type {string} */ selector) =>
      [...scopes].flatMap((scope) => [...scope.querySelectorAll(selector)]);
    const stops = all(CONTROL)
      .slice(-MOST_CONTROLS)
      .filter((control) => isStop(control) && control.getClientRects().length);
    const isLocked = box?.isConnected && box.matches(':disabled,[readonly],[contenteditable=false]');
    return [
      ...stops.filter((stop) => !stop.matches(':disabled')),
      ...all('[aria-busy=true]'),
      ...(isLocked ? [box] : []),
    ];
  }

  function look() {
    if (timer === undefined) return;
    if (isFilled && !(box.isConnected && textOf(box))) {
      isFilled = false;
      outbox.post({ sign: 'emptied' });
    }
    const wasBusy = isBusy;
    isBusy = busyElements().some((element) => !before.includes(element));
    if (isBusy !== wasBusy) outbox.post({ sign: isBusy ? 'busy' : 'idle' });
  }

  return {
    look,
    isBusy: () => isBusy,
    /** @param {Element} filled */
    follow(filled) {
      [box, isFilled] = [filled, true];
      scopes = new Set(pathOf(box).map((element) => element.getRootNode()));
      setTimeout(look);
    },
    /** From here on an empty box may be the user's doing. */
    edited() {
      if (isFilled) look();
      isFilled = false;
    },
    /** @param {boolean} isOn */
    watch(isOn) {
      clearInterval(timer);
      timer = isOn ? setInterval(look, EVERY_MS) : undefined;
      [before, isBusy] = [isOn ? busyElements() : [], false];
    },
  };
}
