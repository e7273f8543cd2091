// Whether a text can be read. This needs style and layout, so it runs only in a frame or straight after one.
import { effectOf, inViewport } from './effect.js';
import { FORMULA } from './element-facts.js';
import { MIN_OPACITY, readableIn } from './fade.js';
import { renderedParentOf } from './nodes.js';
import { isBounded, isEmpty, overlap, rectOf } from './rect.js';

/**
 * @typedef {import('streamgauge-capture').Look} Look
 * @typedef {import('./rect.js').Rect} Rect
 * @typedef {Map<Element, import('./effect.js').Effect>} Effects
 */

/** @type {(element: Element | null) => Element[]} */
const pathFrom = (element) => (element ? [element, ...pathFrom(renderedParentOf(element))] : []);

/** @type {(colour: string) => number} */
const alphaOf = (colour) => Number(colour.match(/(?:^rgba\(.*, |\/ )([\d.]+)\)$/)?.[1] ?? 1);

/** @type {(element: Element) => boolean} Both `visibility` and `color` are inherited, so the element's own style tells. */
function hasInk(element) {
  const style = getComputedStyle(element);
  const cutsOutText = (/** @type {Element} */ outer) => getComputedStyle(outer).backgroundClip.includes('text');
  const isDrawn = alphaOf(style.color) > 0 || style.textShadow !== 'none' || pathFrom(element).some(cutsOutText);
  return style.visibility === 'visible' && isDrawn;
}

/** @type {(element: Element, rect: Rect, effects: Effects) => boolean} Something opaque lies over the middle of the rectangle. */
function isCovered(element, [left, top, right, bottom], effects) {
  const scope = /** @type {Document} */ (element.getRootNode());
  const above = scope.elementsFromPoint((left + right) / 2, (top + bottom) / 2);
  const path = pathFrom(element);
  // An element that takes no clicks is not in the list, and then nothing is known.
  return above.slice(0, Math.max(0, above.indexOf(element))).some((cover) => {
    const { opacity } = effectOf(cover, effects);
    const isOpaque = alphaOf(getComputedStyle(cover).backgroundColor) * opacity > 0.9;
    return isOpaque && !path.includes(cover) && !element.contains(cover);
  });
}

/**
 * @param {Text} text
 * @param {Effects} effects What is known of elements already.
 * @param {{ place: boolean, cover: boolean, fade: boolean }} wanted Each of these costs more. Without `place`, the text is taken to be in view.
 * @returns {Look}
 */
export function lookAt(text, effects, wanted) {
  const parent = renderedParentOf(text);
  const formula = parent?.closest(FORMULA);
  const element = formula ?? parent;
  if (!element) return { sight: 'absent' };
  const { isRendered, hasBox, opacity, clips } = effectOf(element, effects);
  // Safari has `checkVisibility` from 17.4. It is false in a closed `details` and under `content-visibility: hidden`.
  const isSkipped = () => (hasBox && element.checkVisibility?.() === false) || element.matches('details:not([open])');
  if (!isRendered || isEmpty(clips.reach) || isSkipped()) return { sight: 'absent' };

  /** @type {(end: number) => Rect} A few code units, since the last alone may have no width: a joiner, an accent. */
  function characterAt(end) {
    if (formula) return rectOf(formula);
    const range = new Range();
    range.setStart(text, Math.max(0, end - 2));
    range.setEnd(text, Math.min(text.length, Math.max(2, end)));
    return rectOf(range);
  }
  const ends = () => [text.data.search(/\S/) + 1, text.data.trimEnd().length];

  /** @returns {Look['place']} */
  function place() {
    if (!wanted.place) return 'inView';
    const view = inViewport(element ?? document.body, clips.view);
    const [first, last] = ends().map(characterAt);
    const shown = [first, last].map((rect) => overlap(rect, view)).filter((rect) => !isEmpty(rect));
    const isHidden = (/** @type {Rect} */ rect) => wanted.cover && isCovered(element ?? document.body, rect, effects);
    if (shown.length) return shown.every(isHidden) ? 'covered' : 'inView';
    if (isEmpty(view) || first[1] >= view[1]) return first[1] >= view[3] ? 'below' : 'aside';
    return last[3] > view[3] ? 'inView' : 'above';
  }

  if (opacity < MIN_OPACITY && wanted.fade) {
    const fading = pathFrom(element).findLast((outer) => effectOf(outer, effects).opacity < MIN_OPACITY);
    const fadesIn = readableIn(fading ?? element);
    return { sight: 'faint', fadesIn, place: fadesIn === undefined ? undefined : place() };
  }
  if (opacity < MIN_OPACITY || !hasInk(element)) return { sight: 'faint' };
  if (!isBounded(clips.reach)) return { sight: 'visible', place: place() };

  const isReached = (/** @type {number} */ end) => !isEmpty(overlap(characterAt(end), clips.reach));
  let [shown, hidden] = ends();
  if (isReached(hidden)) return { sight: 'visible', place: place() };
  if (!isReached(shown)) return { sight: 'faint' };
  // A box that grows uncovers its text up to some character.
  while (hidden - shown > 1) {
    const middle = (shown + hidden) >> 1;
    if (isReached(middle)) shown = middle;
    else hidden = middle;
  }
  return { sight: 'visible', place: place(), upTo: shown };
}
