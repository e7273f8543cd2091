/**
 * Makes `card` dark where the text round `host` is light. Many dark pages never declare a `color-scheme`.
 * element.css gives the host's colour a transition, so that any change of it fires an event.
 * @type {(host: HTMLElement, card: HTMLElement) => void}
 */
export function followScheme(host, card) {
  // A computed colour can be in any colour space, and a canvas converts it.
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  canvas.fillStyle = getComputedStyle(host).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  card.style.colorScheme = 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? 'dark' : 'light';
}
