// `onProgress`: each open answer's figures, at most once a frame.
import { USUAL_WAIT_MS } from '../capture/outbox.js';
import { createListeners } from './listeners.js';

/** While somebody listens, a batch leaves about once a frame. */
const LIVE_WAIT_MS = 10;

/** Until a record is final these hold defaults, which a listener would take for figures. */
const UNKNOWN_UNTIL_FINAL = [
  'outcome',
  'error',
  'end_ms',
  'prompt_hash',
  'salt_source',
  'concurrent',
  'task',
  'last_visible_ms',
  'arrival',
  'render',
  'render_lag_ms',
  'delivery',
  'findings',
];

/**
 * @param {import('../capture/outbox.js').Outbox} outbox
 * @param {import('./channel.js').Channel} channel
 * @param {import('./warnings.js').Warnings} warnings
 */
export function createProgress(outbox, channel, warnings) {
  const listeners = createListeners(warnings, () => {
    channel.ask.progress = listeners.exist();
    outbox.waitMs = listeners.exist() ? LIVE_WAIT_MS : USUAL_WAIT_MS;
  });
  /** @type {Map<string, unknown>} The newest figures of each answer, until the next frame. */
  const due = new Map();

  function onFrame() {
    const all = [...due.values()];
    due.clear();
    all.forEach(listeners.tell);
  }

  return {
    subscribe: listeners.subscribe,
    /** @param {any} soFar */
    tell(soFar) {
      for (const name of UNKNOWN_UNTIL_FINAL) delete soFar[name];
      if (soFar.first_visible_ms === null) delete soFar.visibility;
      if (due.size === 0) requestAnimationFrame(onFrame);
      due.set(soFar.id, soFar);
    },
    /** @param {string} id No figures follow an answer's record. */
    end: (id) => void due.delete(id),
  };
}
