import { randomId } from '../capture/network/handed-over.js';
import { hasEntries } from '../capture/timing.js';
import { saltOf } from './privacy.js';

/**
 * What the engine needs of the options and the browser, as JSON.
 * @param {import('streamgauge').Options} options
 * @param {import('./warnings.js').Warnings} warnings
 */
export function settingsOf(options, { asJson }) {
  /** @type {import('streamgauge-capture').Setup} */
  const setup = {
    labels: asJson('labels', options.labels),
    keepText: options.keepText ?? false,
    keepCapture: options.keepCapture ?? false,
    salt: saltOf(options),
    sampleRate: options.sampleRate ?? 1,
    timeline: options.timeline ?? true,
    fromScreen: options.fromScreen ?? true,
    hasAnswerRoot: Boolean(options.answerRoot),
    hasDecoder: Boolean(options.decoder),
    debug: options.debug ?? false,
    tokenizer: options.tokenizer ? String(options.tokenizer.name ?? 'tokenizer') : undefined,
    seed: randomId(),
    userAgent: navigator.userAgent,
    hasLongFrames: hasEntries('long-animation-frame'),
    hasInteractions: hasEntries('event') && 'interactionId' in PerformanceEventTiming.prototype,
  };
  return JSON.stringify(setup);
}
