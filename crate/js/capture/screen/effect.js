// What an element and its ancestors do to the text in it: hide it, fade it or clip it.
import { renderedParentOf } from './nodes.js';
import {
  EVERYWHERE,
  NOWHERE,
  along,
  cutByClip,
  cutByPath,
  inside,
  isBounded,
  isEmpty,
  overlap,
  rectOf,
} from './rect.js';

/**
 * @typedef {import('./rect.js').Rect} Rect
 *
 * @typedef {object} Clips
 * @property {Rect} reach What the reader can scroll to.
 * @property {Rect} view What is not scrolled away either.
 *
 * @typedef {object} Effect
 * @property {boolean} isRendered
 * @property {boolean} hasBox
 * @property {number} opacity
 * @property {Clips} clips
 * @property {Clips} absoluteClips Absolutely positioned content escapes the boxes that are not positioned.
 */

const UNCLIPPED = { reach: EVERYWHERE, view: EVERYWHERE };
/** @type {Effect} */
const NO_EFFECT = { isRendered: true, hasBox: true, opacity: 1, clips: UNCLIPPED, absoluteClips: UNCLIPPED };

/** @type {(clips: Clips, rect: Rect) => Clips} */
const cut = ({ reach, view }, rect) => ({ reach: overlap(reach, rect), view: overlap(view, rect) });

/** @type {(element: Element, view: Rect) => Rect} Cuts a view to the window. Inside an iframe, that was done at the iframe. */
export const inViewport = (element, view) =>
  element.ownerDocument === document ? overlap(view, [0, 0, innerWidth, innerHeight]) : view;

/** @type {(element: Element) => boolean} The overflow of the root and of the body applies to the viewport. */
const isViewport = (element) => element === element.ownerDocument.body || element.parentNode === element.ownerDocument;

/** @type {(clips: Clips, box: Rect, overflow: string) => Clips} */
function cutByOverflow(clips, box, overflow) {
  const [horizontal, vertical = horizontal] = overflow.split(' ');
  const isFixed = (/** @type {string} */ axis) => ['visible', 'hidden', 'clip'].includes(axis);
  const { reach, view } = cut(clips, along(box, horizontal !== 'visible', vertical !== 'visible'));
  return { reach: isEmpty(reach) ? NOWHERE : along(reach, isFixed(horizontal), isFixed(vertical)), view };
}

/** @type {(element: Element, outer: Effect) => Effect} */
function apply(element, outer) {
  if (!outer.isRendered) return outer;
  const style = getComputedStyle(element);
  const { display } = style;
  // A child of a shadow host that no slot takes has no computed style at all.
  if (display === 'none' || !display) return { ...outer, isRendered: false };
  if (display === 'contents') return { ...outer, hasBox: false };

  const { position, clipPath, overflow } = style;
  let { clips, absoluteClips } = outer;
  if (position === 'absolute' || position === 'fixed') {
    clips = position === 'fixed' ? UNCLIPPED : absoluteClips;
    if (style.clip !== 'auto') clips = cut(clips, cutByClip(rectOf(element), style.clip));
  }
  if (clipPath !== 'none') {
    const left = cutByPath(rectOf(element), clipPath);
    [clips, absoluteClips] = [cut(clips, left), cut(absoluteClips, left)];
  }
  if (overflow !== 'visible' && display !== 'inline' && !isViewport(element)) {
    clips = cutByOverflow(clips, rectOf(element), overflow);
  }
  // Out of view such a box keeps a placeholder's size, and so do the boxes around it.
  if (isBounded(clips.reach) && !isEmpty(clips.reach) && style.contentVisibility === 'auto') {
    clips = { ...clips, reach: EVERYWHERE };
  }
  const isIframe = element.localName === 'iframe';
  if (isIframe) {
    const frame = rectOf(element);
    const { reach, view } = cut(clips, frame);
    clips = { reach: isEmpty(reach) ? NOWHERE : EVERYWHERE, view: inside(inViewport(element, view), frame) };
  }
  if (position !== 'static' || isIframe) absoluteClips = clips;
  return { isRendered: true, hasBox: true, opacity: outer.opacity * Number(style.opacity), clips, absoluteClips };
}

/** @type {(element: Element | null, known: Map<Element, Effect>) => Effect} */
export function effectOf(element, known) {
  if (!element) return NO_EFFECT;
  let effect = known.get(element);
  if (!effect) known.set(element, (effect = apply(element, effectOf(renderedParentOf(element), known))));
  return effect;
}
