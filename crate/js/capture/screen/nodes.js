// The page as one tree. An open shadow root, or the document of a same-origin iframe, counts as its host's first child.

export const [ELEMENT, TEXT, DOCUMENT, FRAGMENT] = [1, 3, 9, 11];

/** Shared by every copy of streamgauge in a page. */
export const RUNNING = Symbol.for('streamgauge');

/** @type {(node: any) => any} */
export function parentOf(node) {
  if (node.nodeType === FRAGMENT) return node.host;
  if (node.nodeType === DOCUMENT) return node === document ? null : node.defaultView?.frameElement;
  return node.parentNode;
}

/** @type {(node: any) => Element | null} The parent in the tree that is laid out, which goes through slots. */
export function renderedParentOf(node) {
  const parent = node.assignedSlot ?? node.parentNode;
  return !parent || parent.nodeType === ELEMENT ? parent : parentOf(parent);
}

/** @type {(element: any) => Node | undefined} An iframe with a gauge of its own is left to that gauge. */
export function innerScopeOf(element) {
  if (element.localName !== 'iframe') return element.shadowRoot ?? undefined;
  const inner = element.contentDocument;
  return inner && !inner.defaultView?.[RUNNING] ? inner : undefined;
}

/** A typeset formula is read through its TeX annotation, which is the text that the model wrote. */
const IGNORED = `[data-streamgauge-ignore],head,script,style,noscript,textarea,select,
  .katex-mathml+.katex-html,semantics>:first-child:not(:last-child)`;

/** @type {(node: any) => boolean} Nothing in an ignored node is ever read. */
export function isIgnored(node) {
  const type = node.nodeType;
  return type === ELEMENT ? node.matches(IGNORED) : type !== TEXT && type !== FRAGMENT && type !== DOCUMENT;
}
