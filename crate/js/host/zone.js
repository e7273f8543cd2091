// Under zone.js a callback runs in the zone that scheduled it, and Angular checks its whole view after each one in
// its zone. From a MutationObserver that is an endless loop. zone.js may load at any time, so it is looked up on each use.

/** @type {() => { root: { run: Function }, current: { wrap: Function } } | undefined} */
const zones = () =>
  // A plain lookup of a missing global searches the page's elements by name, which is slow.
  Object.hasOwn(globalThis, 'Zone') ? /** @type {any} */ (globalThis).Zone : undefined;

/** @type {<T>(run: () => T) => T} Runs streamgauge's own code, and whatever that schedules, outside the app's zone. */
export const outsideApp = (run) => {
  const root = zones()?.root;
  return root?.run ? root.run(run) : run();
};

/** @type {<T extends Function>(callback: T) => T} Ties a callback of the app's to the zone in which it was given. */
export const inAppZone = (callback) =>
  (typeof callback === 'function' && zones()?.current?.wrap(callback, 'streamgauge')) || callback;
