// The panel may cover something that the developer needs, such as the Send button.

/** A press that moves less than this is a click, which folds the panel. */
const CLICK_PIXELS = 4;
const KEY_PIXELS = 40;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(host: HTMLElement, handle: HTMLElement) => void} By dragging the handle, or with the arrow keys on it. */
export function makeMovable(host, handle) {
  /** @type {(x: number, y: number) => void} */
  const moveBy = (x, y) => {
    const { right, bottom, width, height } = host.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    /** @type {(name: string, pixels: number, most: number) => void} */
    const place = (name, pixels, most) => host.style.setProperty(name, `${Math.max(0, Math.min(pixels, most))}px`);
    place('--streamgauge-right', clientWidth - right - x, clientWidth - width);
    place('--streamgauge-bottom', innerHeight - bottom - y, innerHeight - height);
  };

  let [x, y, isDragged] = [0, 0, false];
  handle.title = 'Click to fold, or drag to move';
  handle.addEventListener('pointerdown', (event) => {
    [x, y, isDragged] = [event.clientX, event.clientY, false];
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    isDragged ||= Math.hypot(clientX - x, clientY - y) >= CLICK_PIXELS;
    if (!isDragged) return;
    moveBy(clientX - x, clientY - y);
    [x, y] = [clientX, clientY];
  });
  handle.addEventListener('click', (event) => {
    if (isDragged) event.preventDefault();
    isDragged = false;
  });
  handle.addEventListener('keydown', (event) => {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    moveBy(direction[0] * KEY_PIXELS, direction[1] * KEY_PIXELS);
  });
}
