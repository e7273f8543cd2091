import { inAppZone } from './zone.js';

/**
 * The app's listeners for one kind of news. One that throws does not keep the news from the others.
 * @param {import('./warnings.js').Warnings} warnings
 * @param {() => void} [onChange]
 */
export function createListeners({ attempt }, onChange) {
  /** @type {Set<Function>} */
  const listeners = new Set();
  return {
    exist: () => listeners.size > 0,
    /** @param {unknown} news */
    tell: (news) => listeners.forEach((listener) => attempt('listener', () => listener(news))),
    /** @param {Function} listener */
    subscribe(listener) {
      const inItsZone = inAppZone(listener);
      listeners.add(inItsZone);
      onChange?.();
      return () => {
        listeners.delete(inItsZone);
        onChange?.();
      };
    },
  };
}
