// Observes the document, its open shadow roots, and the documents of its same-origin iframes.
import { innerScopeOf } from './nodes.js';

/** Elements searched for shadow roots in one task, which takes about a millisecond. */
const SWEEP = 2000;

const OBSERVED = {
  subtree: true,
  childList: true,
  characterDataOldValue: true,
  // These may show or hide text, or say that the page is answering.
  attributeFilter: 'class style hidden open disabled readonly contenteditable aria-busy aria-label title'.split(' '),
};

/**
 * @param {import('../../host/patcher.js').Patcher} patcher Its `undo` ends the observing.
 * @param {(mutations: import('./tree.js').Mutation[]) => void} onMutations
 * @param {() => void} onScroll
 */
export function observeScopes(patcher, onMutations, onScroll) {
  const observer = new MutationObserver(patcher.guard(onMutations));
  /** @type {WeakSet<Node>} */
  const observed = new WeakSet();
  /** @type {TreeWalker[]} */
  const unswept = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @type {(scope: any) => boolean} True if the scope was not observed before. */
  function observe(scope) {
    if (observed.has(scope)) return false;
    observed.add(scope);
    observer.observe(scope, OBSERVED);
    // Neither event leaves its own scope.
    patcher.listen(scope, 'scroll', onScroll);
    patcher.listen(scope, 'load', ({ target }) => target.localName && addAsNew(innerScopeOf(target)));
    return true;
  }

  /** @type {(scope?: Node) => void} For a scope whose content has only just come into the page. */
  function addAsNew(scope) {
    if (!scope || !observe(scope)) return;
    onMutations([{ type: 'childList', target: scope, oldValue: null, addedNodes: [scope], removedNodes: [] }]);
  }

  /** @type {(scope?: Node) => void} For a scope that was there before, and may hold others. */
  function addAsOld(scope) {
    if (!scope || !observe(scope)) return;
    unswept.push(document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT));
    timer ??= setTimeout(sweep);
  }

  const sweep = patcher.guard(() => {
    for (let left = SWEEP; left && unswept.length; left--) {
      const element = unswept[0].nextNode();
      if (element) addAsOld(innerScopeOf(element));
      else unswept.shift();
    }
    timer = unswept.length ? setTimeout(sweep) : undefined;
  });

  addAsOld(document);
  // No mutation announces a shadow root.
  const attached = patcher.guard(
    (/** @type {ShadowRoot} */ root) => root.mode === 'open' && root.isConnected && addAsNew(root),
  );
  patcher.patch(Element.prototype, 'attachShadow', (call) => {
    const root = call();
    attached(root);
    return root;
  });
  patcher.onUndo(() => {
    observer.disconnect();
    clearTimeout(timer);
  });
  return { observe, addAsNew, addAsOld, takeRecords: () => observer.takeRecords() };
}
