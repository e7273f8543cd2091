// `onProgress`: each open answer's figures, at most once a frame.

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

/** @param {import('./gauge.js').Loader} loader */
export function createProgress({ listeners, outbox, warnings }) {
  let isRequested = false;

  return {
    request() {
      if (isRequested || listeners.progress.size === 0) return;
      isRequested = true;
      requestAnimationFrame(() => {
        isRequested = false;
        outbox.post('frame');
      });
    },
    /** @param {string} json */
    tell(json) {
      const soFar = JSON.parse(json);
      for (const name of UNKNOWN_UNTIL_FINAL) delete soFar[name];
      if (soFar.first_visible_ms === null) delete soFar.visibility;
      for (const listener of listeners.progress) warnings.attempt('listener', () => listener(soFar));
    },
  };
}
