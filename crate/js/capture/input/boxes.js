// Text boxes: which one an action is about, and what may be read of it.

const BOX = 'textarea,input,[contenteditable]:not([contenteditable=false])';
/** By name too: "Show password" changes a field's type, and few pages set `autocomplete`. */
const SECRET = `[type=password],[autocomplete*=password i],[autocomplete*=cc- i],[autocomplete*=one-time-code i],
  [name*=passw i],[name=otp i],[name*=cvc i],[name*=cvv i],[name*=card i][name*=num i]`;
/** A control belongs to a box if they are this few elements apart. */
const NEAR = 8;
/** A longer prompt is known by its beginning. */
const LONGEST_PROMPT = 100_000;

/** @type {(node: any) => Element[]} The element and its ancestors, through shadow roots. */
export function pathOf(node) {
  const path = [];
  // A document's `host` would be the page's element of that name.
  for (; node; node = node.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? node.host : node.parentNode)
    if (node.nodeType === 1) path.push(node);
  return path;
}

/** @type {(box: any) => string} */
export const textOf = (box) =>
  (box.isContentEditable ? box.innerText : (box.value ?? '')).trim().slice(0, LONGEST_PROMPT);

/** @param {string} [composer] The option of that name. */
export function readBoxes(composer) {
  /** @type {WeakMap<Element, string>} */
  const names = new WeakMap();
  let unnamed = 0;

  /** @type {(box: any) => boolean} A form that asks for a secret is a login or a payment, so none of it is read. */
  const mayRead = (box) =>
    box.matches(BOX) &&
    (box.localName !== 'input' || box.type === 'text' || (box.type === 'search' && Boolean(composer))) &&
    !box.matches(SECRET) &&
    !box.form?.querySelector(SECRET) &&
    (!composer || pathOf(box).some((element) => element.matches(composer)));

  /** @type {(box: Element) => string} Pages replace their box, so it is known by its attributes where it has any. */
  function nameOf(box) {
    const said = ['id', 'name', 'aria-label', 'placeholder'].map((name) => box.getAttribute(name)).find(Boolean);
    // A generated id has a new number each time.
    if (!names.has(box)) names.set(box, `${box.localName} ${said?.replace(/\d/g, '') ?? ++unnamed}`);
    return /** @type {string} */ (names.get(box));
  }

  /** @type {(target: EventTarget) => Element | undefined} */
  const around = (target) =>
    [pathOf(target).find((element) => element.matches(BOX))].find((box) => box && mayRead(box));

  /** @type {(control: any, lastTyped?: Element) => Element | undefined} The filled box that a control or a form sends. */
  function sentBy(control, lastTyped) {
    const form = control.form ?? control.closest('form');
    const isNear = (/** @type {Element} */ box) => {
      const [aroundBox, aroundControl] = [pathOf(box), pathOf(control)];
      const steps = aroundControl.findIndex((element) => aroundBox.includes(element));
      return steps >= 0 && steps <= NEAR && (steps <= 2 || aroundControl[steps].localName !== 'body');
    };
    const boxes = [lastTyped?.isConnected && isNear(lastTyped) && lastTyped, ...(form?.querySelectorAll(BOX) ?? [])];
    return boxes.find((box) => box && mayRead(box) && textOf(box));
  }

  return { around, sentBy, nameOf };
}
