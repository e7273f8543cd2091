// Reports each action that may have asked a question, in this page and in its same-origin iframes.
import { pageName } from '../../host/privacy.js';
import { outsideApp } from '../../host/zone.js';
import { RUNNING } from '../screen/nodes.js';
import { pathOf, readBoxes, textOf } from './boxes.js';
import { CONTROL } from './signs.js';

const LONGEST_LABEL = 500;
/** The key code of a key that an input method has taken. Safari gives it with `isComposing` false. */
const COMPOSING = 229;
/** The longest that an app's handlers may take to turn Enter or a click into a click or a submit of their own. */
const HANDLED_WITHIN_MS = 1000;

/**
 * @param {import('../index.js').Context} context
 * @param {import('../attention.js').Attention} attention
 * @param {ReturnType<typeof import('./signs.js').createSigns>} signs
 */
export function listenForSubmits({ options, outbox, patcher, warnings, loadEngine }, attention, signs) {
  const { composer, fromScreen = true } = options;
  const boxes = readBoxes(composer);
  const listening = new AbortController();
  /** @type {WeakRef<Element> | undefined} */
  let lastTyped;
  /** @type {{ at: number, handledAt: number } | undefined} The reader's Enter or click, if no other key has followed it. */
  let lastAction;

  /**
   * A submit, and a click that no pointer made, are stamped when the page gets round to them. The reader has waited since before.
   *
   * @param {number} at
   */
  const causeOf = (at) => (lastAction && at - lastAction.handledAt < HANDLED_WITHIN_MS ? lastAction.at : at);

  /** @type {(at: number, box?: Element, label?: string) => void} */
  function report(at, box, label = '') {
    // A click with nothing typed, as on a suggestion, is a question only in a page that is, or may be, a chat.
    if (!box && !composer && !attention.has('clicks') && !attention.has('signs')) return;
    loadEngine();
    signs.look();
    if (box) signs.follow(box);
    if (fromScreen) attention.raise(['screen', 'mainThread', 'traffic', 'signs']);
    const submit = {
      text: box ? textOf(box) : label.trim().slice(0, LONGEST_LABEL),
      composer: box && boxes.nameOf(box),
      isNamed: Boolean(composer),
      url: location.origin + location.pathname,
      pageName: pageName(options, warnings),
      epoch: Date.now() - performance.now(),
      domNodes: document.getElementsByTagName('*').length,
    };
    outbox.post({ submit }, at);
  }

  /** @type {Record<string, (event: any, target: any, at: number) => void>} */
  const handlers = {
    input(event, target) {
      if (event.isTrusted) signs.edited();
      if (lastTyped?.deref() === target) return;
      const box = boxes.around(target);
      lastTyped = box && new WeakRef(box);
      if (box) loadEngine();
    },
    keydown(event, target, at) {
      lastAction = event.key === 'Enter' ? { at, handledAt: performance.now() } : undefined;
      if (!lastAction) return;
      outbox.post({ action: 'enter' }, at);
      // Some apps send on Shift+Enter. The engine drops a submit that the page does not act on.
      const box = !event.isComposing && event.keyCode !== COMPOSING && boxes.around(target);
      if (box && textOf(box)) report(at, box);
    },
    click(event, target, clickedAt) {
      if (event.detail > 0) lastAction = { at: clickedAt, handledAt: performance.now() };
      const at = causeOf(clickedAt);
      const path = pathOf(target);
      const control = path.find((element) => element.matches(CONTROL));
      const isLink = path.some((element) => element.localName === 'a');
      outbox.post({ action: control || isLink ? 'control' : 'elsewhere' }, at);
      if (!control) return;
      signs.look();
      if (attention.has('screen') && signs.stopsAnswer(control)) outbox.post({ sign: 'stopped' }, clickedAt);
      else report(at, boxes.sentBy(control, lastTyped?.deref()), control.textContent ?? '');
    },
    submit(_, form, at) {
      const box = boxes.sentBy(form, lastTyped?.deref());
      if (box) report(causeOf(at), box);
    },
  };

  /** @param {any} event */
  function handle(event) {
    const view = event.currentTarget;
    const isOwn = view === globalThis;
    // A frame with a gauge of its own is measured by that one.
    if (!isOwn && view[RUNNING]) return;
    const at = isOwn ? event.timeStamp : performance.now() - (view.performance.now() - event.timeStamp);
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

  outsideApp(() => listenIn(globalThis));
  patcher.onUndo(() => listening.abort());
}
