// Rectangles, and the computed values of the CSS properties that cut them.

/** @typedef {[left: number, top: number, right: number, bottom: number]} Rect In the viewport's pixels. */

/** @type {Rect} */
export const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
/** @type {Rect} */
export const NOWHERE = [0, 0, 0, 0];
/** A box this small shows nothing. Copies for screen readers use a box of one pixel. */
const NOTHING_PX = 1;

/** @type {(box: Element | Range) => Rect} */
export function rectOf(box) {
  const { left, top, right, bottom } = box.getBoundingClientRect();
  return [left, top, right, bottom];
}

/** @type {(a: Rect, b: Rect) => Rect} */
export const overlap = (a, b) => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

/** @type {(rect: Rect) => boolean} */
export const isEmpty = (rect) => rect[2] - rect[0] <= NOTHING_PX || rect[3] - rect[1] <= NOTHING_PX;

/** @type {(rect: Rect) => boolean} */
export const isBounded = (rect) => rect.some(Number.isFinite);

/** @type {(rect: Rect, horizontally: boolean, vertically: boolean) => Rect} Unbounded along an axis that is not chosen. */
export const along = (rect, horizontally, vertically) =>
  /** @type {Rect} */ (rect.map((edge, side) => ((side % 2 ? vertically : horizontally) ? edge : EVERYWHERE[side])));

/** @type {(rect: Rect, frame: Rect) => Rect} In the coordinates of a document that is drawn in `frame`. */
export const inside = (rect, frame) => /** @type {Rect} */ (rect.map((edge, side) => edge - frame[side % 2]));

/** @type {(value: string, shape: string) => string[] | undefined} */
const argumentsOf = (value, shape) =>
  value.match(new RegExp(`^${shape}\\(([^(]*?)( round [^(]*)?\\)`))?.[1].split(/[ ,]+/);

/** @type {(length: string, whole: number) => number} */
const pixels = (length, whole) => parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);

/** @type {(box: Rect, value: string) => Rect} What `clip-path` leaves. A shape that is not understood leaves everything. */
export function cutByPath([left, top, right, bottom], value) {
  const insets = argumentsOf(value, 'inset');
  if (!insets) return parseFloat(argumentsOf(value, 'circle')?.[0] ?? '') === 0 ? NOWHERE : EVERYWHERE;
  const [above, after = above, below = above, before = after] = insets;
  const [width, height] = [right - left, bottom - top];
  return [
    left + pixels(before, width),
    top + pixels(above, height),
    right - pixels(after, width),
    bottom - pixels(below, height),
  ];
}

/** @type {(box: Rect, value: string) => Rect} What the older `clip` property leaves. */
export function cutByClip(box, value) {
  const edges = argumentsOf(value, 'rect');
  if (!edges) return EVERYWHERE;
  const [top, right, bottom, left] = edges;
  const cut = [left, top, right, bottom].map((edge, side) =>
    edge === 'auto' ? box[side] : box[side % 2] + pixels(edge, 0),
  );
  return /** @type {Rect} */ (cut);
}
