// The little that the engine's rules need to know about an element.

const BOX = 'textarea,input[type=text],input:not([type]),[contenteditable]';
export const FORMULA = '.katex,mjx-container,math:not(.katex *,mjx-container *)';

/** @type {(node: any) => string} Nodes of one make are styled alike, so one can stand in for another. */
export const makeOf = (node) =>
  node.localName ? `${node.localName} ${node.getAttribute('class') ?? ''}` : node.nodeName;

/** Gives a function to use for one frame, in which it reads the style of each make of element once. */
export function factsReader() {
  /** @type {Map<string, boolean>} */
  const inlineMakes = new Map();

  /** @param {any} element */
  function isInline(element) {
    // A flex or grid parent turns its inline children into blocks.
    const make = `${makeOf(element.parentNode)}>${makeOf(element)} ${element.getAttribute('style')}`;
    if (!inlineMakes.has(make)) {
      inlineMakes.set(make, /^inline|^contents/.test(getComputedStyle(element).display) || !!element.closest(FORMULA));
    }
    return Boolean(inlineMakes.get(make));
  }

  /** @type {(element: any) => import('streamgauge-capture').Element} */
  return (element) => ({
    tag: element.localName,
    class: element.getAttribute('class') ?? '',
    role: element.getAttribute('role') ?? '',
    hasId: element.hasAttribute('id'),
    isInline: isInline(element),
    isEditable: element.isContentEditable === true,
    holdsBox: Boolean(element.firstElementChild && element.querySelector(BOX)),
  });
}
