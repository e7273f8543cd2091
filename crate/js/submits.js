// Reports each action that may have asked a question, in this page and in its same-origin iframes.
import { pathOf, readBoxes } from './boxes.js';
import { RUNNING } from './gauge.js';
import { pageName } from './privacy.js';
import { CONTROL, createSigns, isStop } from './signs.js';
import { outsideApp } from './zone.js';

const LONGEST_LABEL = 500;
/** The key code of a key that an input method has taken. Safari gives it with `isComposing` false. */
const COMPOSING = 229;

/**
 * @param {import('./gauge.js').Loader} loader
 * @returns {(isOn: boolean) => void} Starts and stops looking for signs of an answer's end.
 */
export function listenForSubmits({ options, outbox, patcher, warnings }) {
  const { composer } = options;
  const boxes = readBoxes(composer);
  const signs = createSigns(outbox, boxes.textOf);
  const listening = new AbortController();
  /** @type {WeakRef<Element> | undefined} */
  let lastTyped;

  /** @type {(at: number, box?: Element, label?: string) => void} */
  function report(at, box, label = '') {
    signs.look();
    if (box) signs.follow(box);
    const submit = {
      text: box ? boxes.textOf(box) : label.trim().slice(0, LONGEST_LABEL),
      composer: box && boxes.nameOf(box),
      isNamed: Boolean(composer),
      url: location.origin + location.pathname,
      pageName: pageName(options, warnings),
      epoch: Date.now() - performance.now(),
      draw: Math.random(),
    };
    outbox.post({ submit }, at);
  }

  /** @type {Record<string, (event: any, target: any, at: number) => void>} */
  const handlers = {
    input(event, target) {
      if (event.isTrusted) signs.edited();
      const box = boxes.around(target);
      lastTyped = box && new WeakRef(box);
    },
    keydown(event, target, at) {
      const isSend = event.key === 'Enter' && !event.isComposing && event.keyCode !== COMPOSING;
      // Some apps send on Shift+Enter. The recorder drops a submit that the page does not act on.
      const box = isSend && boxes.around(target);
      if (box && boxes.textOf(box)) report(at, box);
    },
    click(_, target, at) {
      const control = pathOf(target).find((element) => element.matches(CONTROL));
      if (!control) return;
      signs.look();
      if (signs.isBusy() && isStop(control)) outbox.post({ sign: 'stopped' }, at);
      else report(at, boxes.sentBy(control, lastTyped?.deref()), control.textContent ?? '');
    },
    submit(_, form, at) {
      const box = boxes.sentBy(form, lastTyped?.deref());
      if (box) report(at, box);
    },
  };

  /** @param {any} event */
  function handle(event) {
    const view = event.currentTarget;
    const isOwn = view === globalThis;
    // A frame with a gauge of its own is measured by that one.
    if (!isOwn && view[RUNNING]) return;
    const at = isOwn ? event.timeStamp : performance.now() - (view.performance.now() - event.timeStamp);
    if (!isOwn && (event.type === 'click' || event.key === 'Enter'))
      outbox.post({ action: { draw: Math.random() } }, at);
    try {
      outsideApp(() => handlers[event.type](event, event.composedPath()[0], at));
    } catch {
      // A form's fields hide its methods of the same name. The action then goes unmeasured, and the app sees no error.
    }
  }

  /** @param {any} view Listening twice to one does nothing. */
  function listenIn(view) {
    const how = { capture: true, passive: true, signal: listening.signal };
    for (const type of Object.keys(handlers)) view.addEventListener(type, handle, how);
    view.document.addEventListener('load', enterLoaded, how);
    for (const frame of view.document.querySelectorAll('iframe')) enterLoaded({ target: frame });
  }

  /** @param {any} event */
  function enterLoaded({ target }) {
    if (target.contentDocument) outsideApp(() => listenIn(target.contentWindow));
  }

  listenIn(globalThis);
  patcher.onUndo(() => {
    listening.abort();
    signs.watch(false);
  });
  return signs.watch;
}
