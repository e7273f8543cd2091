/** @typedef {Pick<MutationRecord, 'target' | 'oldValue' | 'addedNodes' | 'removedNodes'>} Mutation */

/** @type {(nodes: NodeList) => Node | undefined} */
const loneText = (nodes) => (nodes.length === 1 && nodes[0].nodeType === Node.TEXT_NODE ? nodes[0] : undefined);

/**
 * Adds a mutation to those of a frame. A text that is rewritten for each token counts as one change, since the states
 * between were never painted.
 * @type {(mutations: Mutation[], next: Mutation) => void}
 */
export function addMutation(mutations, next) {
  const last = mutations.at(-1);
  if (last?.target !== next.target) return void mutations.push(next);
  // Only a change of a text's data has an old value, and the first is the one that was painted.
  if (last.oldValue !== null) return;
  const added = loneText(last.addedNodes);
  if (!added || added !== loneText(next.removedNodes)) return void mutations.push(next);
  mutations[mutations.length - 1] = {
    target: last.target,
    oldValue: null,
    removedNodes: last.removedNodes,
    addedNodes: next.addedNodes,
  };
}
