// What the page is watched for. The page starts watching at once, by itself, and the engine later says when to stop.

/**
 * @typedef {import('streamgauge-capture').Wants} Wants
 * @typedef {keyof Wants} Want
 * @typedef {ReturnType<typeof createAttention>} Attention
 */

/**
 * @param {import('./outbox.js').Outbox} outbox
 * @param {import('../host/patcher.js').Patcher} patcher
 */
export function createAttention(outbox, patcher) {
  /** @type {Partial<Record<Want, (patcher: import('../host/patcher.js').Patcher) => void>>} Each runs until its patcher is undone. */
  const watchers = {};
  /** @type {Partial<Record<Want, import('../host/patcher.js').Patcher>>} */
  const running = {};
  /** @type {Partial<Record<Want, number>>} The outbox's position when the page last had a reason for each. */
  const raisedAt = {};

  const start = patcher.guard((/** @type {Want} */ want) => {
    const own = (running[want] = patcher.child());
    watchers[want]?.(own);
  });

  /** @param {Want} want */
  function stop(want) {
    running[want]?.undo();
    running[want] = undefined;
  }

  patcher.onUndo(() => /** @type {Want[]} */ (Object.keys(running)).forEach(stop));
  return {
    watchers,
    has: (/** @type {Want} */ want) => Boolean(running[want]),
    /** @param {Want[]} wants To be called just before the event that is the reason for them. */
    raise(wants) {
      for (const want of wants) if (!running[want]) start(want);
      for (const want of wants) raisedAt[want] = outbox.position();
    },
    /** @type {(wants: Wants, position: number) => void} Does as the engine says, unless the page has had a newer reason. */
    follow(wants, position) {
      for (const want of /** @type {Want[]} */ (Object.keys(wants))) {
        if (wants[want] && !running[want]) start(want);
        if (!wants[want] && (raisedAt[want] ?? -1) < position) stop(want);
      }
    },
  };
}
