// Turns a frame's mutations into changes of the engine's mirror of the page.
//
// Only nodes that have changed, and their ancestors, are copied. Many apps rebuild the whole answer for each token, so a
// node that takes the place of one of the same make takes over its copy too, and only the difference is reported.
import { factsReader, makeOf } from './element-facts.js';
import { ELEMENT, TEXT, innerScopeOf, isIgnored, parentOf } from './nodes.js';

/** A page that changes more than this in one frame, or in all, cannot be followed cheaply. */
const [MOST_NODES_A_FRAME, MOST_COPIES] = [20_000, 100_000];
/** Of the text before a new node, the engine needs only the end of the line. */
const PRECEDING_CHARS = 64;

/**
 * @typedef {object} Copy
 * @property {number} id
 * @property {any} node
 * @property {string} make
 * @property {Copy} [parent]
 * @property {Copy} [first]
 * @property {Copy} [previous]
 * @property {Copy} [next]
 * @property {string} [text] As last reported.
 * @property {boolean} [isWhole] Everything in its node has a copy.
 * @property {boolean} [isRemoved] Its node was removed in this frame, and another may still take its place.
 * @property {import('streamgauge-capture').Look} [look] As last reported.
 *
 * @typedef {Pick<MutationRecord, 'type' | 'target' | 'oldValue'> & { addedNodes: ArrayLike<Node>, removedNodes: ArrayLike<Node> }} Mutation
 */

export class TooManyChanges extends Error {}

/** @type {(before: string, after: string) => number} It never ends between the halves of a surrogate pair. */
function sharedLength(before, after) {
  let length = after.startsWith(before) ? before.length : 0;
  while (length < before.length && before[length] === after[length]) length++;
  return (before.charCodeAt(length - 1) & 0xfc00) === 0xd800 ? length - 1 : length;
}

/** @param {(scope: Node) => void} observe Is given each shadow root and inner document that comes into the page. */
export function createTree(observe) {
  /** @type {WeakMap<Node, Copy>} */
  const copies = new WeakMap([[document, { id: 0, node: document, make: '' }]]);
  let [lastId, copyCount, visits] = [0, 0, 0];

  // What is known of the frame that is being read.
  /** @type {Set<Node>} */
  const added = new Set();
  /** @type {Map<Node, Node>} Each node that was in the last frame and has been removed, with the parent that it had. */
  const removed = new Map();
  /** @type {Map<Node, string>} */
  const oldTexts = new Map();
  /** @type {{ changes: import('streamgauge-capture').Change[], gone: string[], texts: Copy[] }} */
  let found;
  let factsOf = factsReader();

  function visit() {
    if (++visits > MOST_NODES_A_FRAME || copyCount > MOST_COPIES) throw new TooManyChanges();
  }

  /** @type {(node: any) => boolean} The node was in the last frame, and not inside anything that is ignored. */
  function wasShown(node) {
    for (let step = node; step !== document; step = removed.get(step) ?? parentOf(step)) {
      if (!step || (added.has(step) && !removed.has(step)) || isIgnored(step)) return false;
      // A node may have been moved into its former child, and then this path is a loop.
      if (removed.has(step)) visit();
    }
    return true;
  }

  /** @type {(node: any) => void} Notes the text of a removed node that the engine has no copy of. */
  function noteGone(node) {
    visit();
    if (copies.get(node)?.isWhole || isIgnored(node) || (added.has(node) && !removed.has(node))) return;
    if (node.nodeType === TEXT) return void found.gone.push(oldTexts.get(node) ?? node.data);
    if (node.shadowRoot) noteGone(node.shadowRoot);
    for (let child = node.firstChild; child; child = child.nextSibling) if (!removed.has(child)) noteGone(child);
  }

  /** @type {(node: any) => string | undefined} The older text that a new node continues, as in a news ticker. */
  function precedingText(node) {
    const before = node.previousSibling;
    if (!before || copies.has(before) || added.has(before) || makeOf(before) !== makeOf(node)) return;
    const text = before.localName === 'span' ? before.firstChild : before;
    return text?.nodeType === TEXT ? text.data.slice(-PRECEDING_CHARS) : undefined;
  }

  /** @type {(node: any, parent: Copy, previous?: Copy) => Copy} */
  function insert(node, parent, previous) {
    const next = previous ? previous.next : parent.first;
    /** @type {Copy} */
    const copy = { id: ++lastId, node, make: makeOf(node), parent, previous, next };
    if (previous) previous.next = copy;
    else parent.first = copy;
    if (next) next.previous = copy;
    copies.set(node, copy);
    copyCount++;
    const place = { id: copy.id, parent: parent.id, after: previous?.id, continues: precedingText(node) };
    const element = node.nodeType === ELEMENT ? factsOf(node) : undefined;
    found.changes.push({ add: { ...place, element, isText: node.nodeType === TEXT || undefined } });
    return copy;
  }

  /** @param {Copy} copy */
  function release(copy) {
    if (copies.get(copy.node) === copy) copies.delete(copy.node);
  }

  /** @param {Copy} copy */
  function forget(copy) {
    release(copy);
    copyCount--;
    copy.parent = copy.isRemoved = undefined;
    for (let child = copy.first; child; child = child.next) forget(child);
  }

  /** @param {Copy} copy */
  function remove(copy) {
    const { parent, previous, next } = copy;
    if (previous) previous.next = next;
    else if (parent) parent.first = next;
    if (next) next.previous = previous;
    forget(copy);
    found.changes.push({ remove: copy.id });
  }

  /** @param {Copy} copy */
  function updateText(copy) {
    const [before, after] = [copy.text ?? '', copy.node.data];
    copy.isWhole = true;
    if (before === after) return;
    const kept = sharedLength(before, after);
    copy.text = after;
    // The reader has not yet seen a text that replaces another.
    if (kept === 0) copy.look = undefined;
    found.changes.push({ splice: [copy.id, kept, after.slice(kept)] });
    found.texts.push(copy);
  }

  /** @type {(node: any, parent: Copy, previous?: Copy, spare?: Copy) => Copy} Copies a new node and all that is in it. */
  function copyWhole(node, parent, previous, spare) {
    visit();
    const isReused = spare?.make === makeOf(node);
    if (spare) (isReused ? release : remove)(spare);
    const copy = isReused ? spare : insert(node, parent, previous);
    copies.set(node, copy);
    copy.node = node;
    copy.isRemoved = false;
    if (node.nodeType === TEXT) return (updateText(copy), copy);

    copy.isWhole = true;
    const scope = node.nodeType === ELEMENT && innerScopeOf(node);
    if (scope) observe(scope);
    let last = scope ? copyWhole(scope, copy, undefined, copy.first) : undefined;
    const spareAfterLast = () => (last ? last.next : copy.first);
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (!isIgnored(child)) last = copyWhole(child, copy, last, spareAfterLast());
    }
    for (let left; (left = spareAfterLast());) remove(left);
    return copy;
  }

  /** @type {(node: any, parent: Copy) => Copy | undefined} The copy after which this node's belongs. */
  function previousCopy(node, parent) {
    if (!parent.first || !node.parentNode) return;
    for (let sibling = node.previousSibling; sibling; sibling = sibling.previousSibling) {
      const copy = copies.get(sibling);
      if (copy?.parent === parent && !copy.isRemoved) return copy;
    }
    return parent.first.node === innerScopeOf(parent.node) ? parent.first : undefined;
  }

  /** @type {(node: any) => Copy | undefined} */
  function currentCopy(node) {
    const copy = copies.get(node);
    return copy?.isRemoved ? undefined : copy;
  }

  /** @type {(node: any) => Copy | undefined} The node's copy, which is made if need be. An ignored node has none. */
  function copyOf(node) {
    if (currentCopy(node)) return currentCopy(node);
    const parentNode = parentOf(node);
    const parent = parentNode && !isIgnored(node) ? copyOf(parentNode) : undefined;
    // Copying a new parent has copied this node too.
    if (!parent || currentCopy(node)) return currentCopy(node);
    const previous = previousCopy(node, parent);
    const next = previous ? previous.next : parent.first;
    if (added.has(node)) return copyWhole(node, parent, previous, next?.isRemoved ? next : undefined);
    return insert(node, parent, previous);
  }

  /** @param {any} element */
  function updateElement(element) {
    const copy = copies.get(element);
    if (!copy || copy.make === makeOf(element) || !element.isConnected) return;
    copy.make = makeOf(element);
    found.changes.push({ restyle: [copy.id, factsOf(element)] });
  }

  /** @param {Mutation[]} mutations */
  function sort(mutations) {
    const restyled = new Set();
    for (const mutation of mutations) {
      const { type, target } = mutation;
      if (type === 'childList') {
        // By index, since a NodeList's iterator costs several times as much.
        const { removedNodes, addedNodes } = mutation;
        for (let index = 0; index < removedNodes.length; index++) {
          const node = removedNodes[index];
          if (!added.has(node) && !removed.has(node)) removed.set(node, target);
        }
        for (let index = 0; index < addedNodes.length; index++) added.add(addedNodes[index]);
      } else if (type === 'attributes') {
        restyled.add(target);
      } else if (!oldTexts.has(target) && target.nodeType === TEXT) {
        oldTexts.set(target, mutation.oldValue ?? '');
      }
    }
    return restyled;
  }

  return {
    /**
     * @param {Mutation[]} mutations
     * @param {Node[]} roots Nodes that must have a copy, whether or not they have changed.
     */
    read(mutations, roots) {
      [found, factsOf, visits] = [{ changes: [], gone: [], texts: [] }, factsReader(), 0];
      const restyled = sort(mutations);
      const spares = [];
      for (const node of removed.keys()) {
        const copy = copies.get(node);
        if (!copy?.isWhole && wasShown(node)) noteGone(node);
        if (copy) spares.push(Object.assign(copy, { isRemoved: true }));
      }
      for (const node of added) if (node.isConnected) copyOf(node);
      for (const copy of spares) if (copy.isRemoved) remove(copy);
      for (const [node, before] of oldTexts) {
        const copy = node.isConnected ? copyOf(node) : undefined;
        if (copy && !copy.isWhole) found.gone.push(before);
        if (copy) updateText(copy);
      }
      restyled.forEach(updateElement);
      const rootIds = roots.flatMap((root) => (root.isConnected && copyOf(root)?.id) || []);
      for (const collection of [added, removed, oldTexts]) collection.clear();
      return { ...found, rootIds };
    },
  };
}
