// What the app hands to the gauge itself: `begin`, `track` and `task`.
import { passThrough } from './pass-through.js';
import { endingOf } from './taps.js';
import { outsideApp } from '../../host/zone.js';

/** @typedef {import('streamgauge').Gauge} Gauge */

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @type {(outcome: any) => import('./taps.js').Event} It may be an error, as in `.catch(answer.end)`. */
function declared(outcome) {
  if (outcome?.name === 'AbortError') return 'aborted';
  if (outcome instanceof Error) return endingOf(outcome);
  return {
    declared: typeof outcome === 'string' ? outcome : outcome === undefined || outcome === null ? 'complete' : '',
  };
}

/**
 * @param {import('./taps.js').Taps} taps
 * @param {import('../../host/warnings.js').Warnings} warnings
 * @param {import('streamgauge').About} [about]
 * @returns {ReturnType<Gauge['begin']>}
 */
export function beginAnswer(taps, { asJson }, about) {
  const tap = taps.start({ transport: 'manual', about });
  tap?.open();
  return {
    push(delta) {
      if (typeof delta === 'string')
        tap?.misuse('an answer is not measured. `push` takes `{ answer: text }`, not a string.');
      else tap?.sendText({ delta: asJson('delta', delta) });
    },
    end: (outcome) => tap?.end(declared(outcome)),
  };
}

/** @type {(taps: import('./taps.js').Taps, stream: ReadableStream, about?: import('streamgauge').About) => ReadableStream} */
export function trackStream(taps, stream, about) {
  const tap = taps.start({ transport: 'stream', about });
  tap?.open();
  return tap?.wantsData() ? outsideApp(() => passThrough(stream, tap).stream) : stream;
}

/**
 * @param {import('../index.js').Context} context
 * @param {Record<string, string>} [labels]
 * @returns {ReturnType<Gauge['task']>}
 */
export function startTask({ outbox, warnings: { asJson } }, labels) {
  const id = randomId();
  outbox.post({ task: [id, { start: asJson('labels', labels) }] });
  return {
    id,
    useful: () => outbox.post({ task: [id, 'useful'] }),
    end: (result) =>
      outbox.postUrgent({ task: [id, { end: typeof result?.accepted === 'boolean' ? result.accepted : null }] }),
  };
}
