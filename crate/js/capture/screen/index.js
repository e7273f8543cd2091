// The frame loop: a mutation asks for a frame, the frame is read before its paint, and a task after the paint times it.
import { answerRoots } from './answer-root.js';
import { createLooks } from './looks.js';
import { FRAGMENT } from './nodes.js';
import { observeScopes } from './scopes.js';
import { TooManyChanges, createTree } from './tree.js';

/** How often one frame is read again because the app rendered after it was read. */
const MOST_REREADS = 2;
/** An app whose changes come this close together is animating, and may render the next frame in its own callback. */
const ANIMATING_GAP_MS = 40;
/** Mutations that may wait for a frame. In an iframe that is scrolled out of its page, none comes. */
const MOST_WAITING = 50_000;
/** A hidden tab has no frames, so it is read this often. Changes of style lead to a look no more often either. */
const SLOW_PACE_MS = 250;

/**
 * Notes what each frame changes on screen, until the patcher is undone.
 * @param {import('../index.js').Context} context
 * @param {() => void} onChange Is told that something in the page has changed.
 * @returns {() => void} To be called when data arrives that the app may show in the next frame.
 */
export function watchScreen({ options: { answerRoot }, outbox, patcher, warnings }, onChange) {
  /** @type {{ postTask(task: () => void, options: object): unknown } | undefined} */
  const scheduler = /** @type {any} */ (globalThis).scheduler;
  /** @type {import('./tree.js').Mutation[]} */
  let waiting = [];
  /** @type {import('streamgauge-capture').Frame | undefined} It has been read, and is being painted. */
  let frame;
  let [request, requestedAt, readAt, changedAt, restyledAt, rereads] = [0, 0, 0, -Infinity, -Infinity, 0];
  let [mayHaveMoved, isAnimating, rootIds] = [false, false, ''];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let slowTimer;

  const scopes = observeScopes(patcher, onMutations, lookAtUnseen);
  let [tree, looks] = [createTree(scopes.observe), createLooks()];

  function requestFrame() {
    if (request) return;
    if (document.hidden) return readSoon();
    requestedAt = performance.now();
    request = requestAnimationFrame(onFrame);
  }

  function lookAtUnseen() {
    if (!looks.hasUnseen()) return;
    mayHaveMoved = true;
    requestFrame();
  }

  const readSoon = () => void (slowTimer ??= setTimeout(onSlowTimer, SLOW_PACE_MS));
  const onSlowTimer = patcher.guard(() => {
    slowTimer = undefined;
    if (document.hidden) readUnpainted();
    else lookAtUnseen();
  });

  /** @param {import('./tree.js').Mutation[]} mutations */
  function onMutations(mutations) {
    for (const mutation of mutations) waiting.push(mutation);
    if (waiting.length > MOST_WAITING) return readUnpainted();
    if (request && !frame) return;
    onChange();
    if (mutations.every(({ type }) => type === 'attributes')) return onRestyle();
    // With a scheduler no task runs between a frame and ours, so this change is part of the frame that was just read.
    if (frame && scheduler && rereads++ < MOST_REREADS) read(frame);
    else requestFrame();
  }

  function onRestyle() {
    if (!looks.hasUnseen()) return;
    if (performance.now() - restyledAt < SLOW_PACE_MS) return readSoon();
    restyledAt = performance.now();
    lookAtUnseen();
  }

  /** @param {(scope: Node) => void} addScope A root may be in a closed shadow root, which nothing else would find. */
  function resolveRoots(addScope) {
    const roots = answerRoot ? answerRoots(answerRoot, warnings) : [];
    const scope = roots.at(-1)?.getRootNode();
    if (scope?.nodeType === FRAGMENT) addScope(scope);
    return roots;
  }

  /** @param {import('streamgauge-capture').Frame} into */
  function read(into) {
    rereads += MOST_REREADS;
    const roots = resolveRoots(scopes.addAsNew);
    rereads -= MOST_REREADS;
    const mutations = waiting.concat(scopes.takeRecords());
    [waiting, readAt] = [[], performance.now()];
    if (mutations.length) onChange();
    try {
      const found = tree.read(mutations, roots);
      into.changes = into.changes.concat(found.changes);
      if (found.gone.length) into.gone = (into.gone ?? []).concat(found.gone);
      if (rootIds !== (rootIds = found.rootIds.join())) into.roots = found.rootIds;
      addLooks(into, found.texts);
    } catch (error) {
      if (!(error instanceof TooManyChanges)) throw error;
      [tree, looks, rootIds] = [createTree(scopes.observe), createLooks(), ''];
      Object.assign(into, { changes: [], gone: undefined, looks: undefined, roots: undefined });
      outbox.post({ screen: 'overwhelmed' });
    }
  }

  /** @type {(into: import('streamgauge-capture').Frame, changed: import('./tree.js').Copy[]) => void} */
  function addLooks(into, changed) {
    const found = looks.take(changed, mayHaveMoved, readAt);
    mayHaveMoved = false;
    if (found.length) into.looks = (into.looks ?? []).concat(found);
  }

  /** @param {import('streamgauge-capture').Frame} finished */
  function report(finished) {
    const hasNews = finished.changes.length || finished.looks || finished.gone || finished.roots;
    if (hasNews) outbox.post({ frame: finished });
  }

  function readUnpainted() {
    if (frame) stamp();
    const unpainted = { changes: [] };
    if (waiting.length) read(unpainted);
    report(unpainted);
  }

  const onFrame = patcher.guard((began = performance.now()) => {
    request = 0;
    // The next frame may come before the task does.
    if (frame) stamp();
    const current = (frame = { changes: [], paint: [requestedAt, began] });
    const afterPaint = patcher.guard(() => frame === current && onPainted(current));
    // Not a MessageChannel, whose messages come up to a frame later than timers in WebKit.
    if (scheduler) scheduler.postTask(afterPaint, { priority: 'user-blocking' });
    else setTimeout(afterPaint);
    rereads = 0;
    read(frame);
  });

  function stamp() {
    if (!frame) return;
    const finished = frame;
    frame = undefined;
    isAnimating = finished.changes.length > 0 && readAt - changedAt < ANIMATING_GAP_MS;
    if (finished.changes.length) changedAt = readAt;
    report(finished);
  }

  /** @param {import('streamgauge-capture').Frame} painted */
  function onPainted(painted) {
    // A later callback of the frame may have scrolled or changed a style, which no mutation announces.
    if (scheduler && looks.foundNothing(readAt) && (painted.changes.length || looks.isAwaiting(readAt))) {
      [readAt, mayHaveMoved] = [performance.now(), painted.changes.length > 0];
      addLooks(painted, []);
    }
    stamp();
    if (isAnimating || waiting.length || looks.isAwaiting(readAt)) requestFrame();
  }

  const cancelFrame = () => void (cancelAnimationFrame(request), (request = 0));
  patcher.listen(document, 'visibilitychange', () => {
    cancelFrame();
    readUnpainted();
    outbox.post({ screen: document.hidden ? 'hidden' : 'shown' });
  });
  patcher.onUndo(() => {
    cancelFrame();
    clearTimeout(slowTimer);
    outbox.post({ screen: 'unwatched' });
  });
  outbox.post({ screen: 'watched' });
  if (document.hidden) outbox.post({ screen: 'hidden' });

  const expectFrame = patcher.guard(() => {
    // Before the app has the data, so that what a root holds already is not taken for the answer.
    resolveRoots(scopes.addAsOld);
    requestFrame();
  });
  return () => void (request || expectFrame());
}
