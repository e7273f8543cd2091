import { ELEMENT, FRAGMENT } from './nodes.js';

/** An answer is in the newest of the elements that a selector names. */
const MOST_ROOTS = 64;

/**
 * The nodes that the `answerRoot` option names at this moment.
 * @param {NonNullable<import('streamgauge').Options['answerRoot']>} option
 * @param {import('../../host/warnings.js').Warnings} warnings
 * @returns {Node[]}
 */
export const answerRoots = (option, { attempt }) =>
  attempt('answerRoot', () => {
    if (typeof option === 'string') return [...document.querySelectorAll(option)].slice(-MOST_ROOTS);
    const root = option();
    if (root && root.nodeType !== ELEMENT && root.nodeType !== FRAGMENT) throw new TypeError('It returned no element');
    return root ? [root] : [];
  }) ?? [];
