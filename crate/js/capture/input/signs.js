// How the page shows that it is answering: it empties the box, disables it, or offers Stop.
import { pathOf, textOf } from './boxes.js';

export const CONTROL = 'button,[role=button],input[type=submit],input[type=button]';
const STOP = /(^|[^a-z])(stop|abort|interrupt)([^a-z]|$)/i;
/** A page that keeps changing is looked at this often. Only a record's delay depends on it, and none of its times. */
const PACE_MS = 200;
/** The composer comes last in a page, after the history's many buttons. */
const MOST_CONTROLS = 60;
const LONGEST_LABEL = 30;

/** @type {(control: Element) => boolean} An icon's only name may be its id or class. */
export function isStop(control) {
  const names = ['aria-label', 'title', 'id', 'class'].map((name) => control.getAttribute(name));
  const label = control.textContent?.trim() ?? '';
  return STOP.test([...names, label.length <= LONGEST_LABEL && label].join(' ').replace(/([a-z])([A-Z])/g, '$1 $2'));
}

/** @param {import('../index.js').Context} context */
export function createSigns({ outbox, patcher }) {
  /** @type {any} The box of the latest question. */
  let box;
  /** @type {Set<any>} The document and the shadow roots around it. */
  let scopes = new Set([globalThis.document]);
  let [isFilled, isBusy, isWatching, typed] = [false, false, false, ''];
  /** @type {Element[]} What looked busy before anything was asked says nothing. */
  let before = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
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
    // An editor's placeholder is text in the box too.
    if (isFilled && !(box.isConnected && textOf(box).toLowerCase().includes(typed))) {
      isFilled = false;
      outbox.post({ sign: 'emptied' });
    }
    if (!isWatching) return;
    const wasBusy = isBusy;
    isBusy = busyElements().some((element) => !before.includes(element));
    if (isBusy !== wasBusy) outbox.post({ sign: isBusy ? 'busy' : 'idle' });
  }

  const onTimer = patcher.guard(() => {
    timer = undefined;
    look();
  });

  return {
    look,
    /** @param {Element} control A page's own Stop for something else, such as a player's, was there before the question. */
    stopsAnswer: (control) => isStop(control) && !before.includes(control),
    /** The page has changed. */
    lookSoon: () => void ((isWatching || isFilled) && (timer ??= setTimeout(onTimer, PACE_MS))),
    /** @param {Element} filled */
    follow(filled) {
      [box, isFilled, typed] = [filled, true, textOf(filled).toLowerCase().split('\n')[0]];
      scopes = new Set(pathOf(box).map((element) => element.getRootNode()));
      // Emptying a box is no mutation.
      setTimeout(patcher.guard(look));
    },
    /** From here on an empty box may be the user's doing. */
    edited() {
      if (isFilled) look();
      isFilled = false;
    },
    /** @param {import('../../host/patcher.js').Patcher} own */
    watch(own) {
      [before, isBusy, isWatching] = [busyElements(), false, true];
      own.onUndo(() => (isWatching = false));
    },
  };
}
