import { HEADERS, OPEN, REPLY, SKIP } from './ops.js';

const STREAM_TYPE = /event-?stream|nd-?json|json-?l|stream\+json/;
const PROMPT_KEY = /"(messages|contents|prompt|inputs?)"\s*:/;
const MODEL_KEY = /"(model|stream|role|parts|parameters)"\s*:/;
/** For this long a GET shares the last POST's draw, so that a job and its stream are sampled together. */
const SHARED_DRAW_MS = 1e4;

/**
 * One request on its way to the engine.
 * @typedef {object} Tap
 * @property {(op: number, value?: any, time?: number) => void} report Silent until the request is looked at.
 * @property {(status: number, header: (name: string) => string | null, time?: number) => boolean} respond
 *   Takes the response's head, and says whether to look at its body.
 * @property {(value: unknown) => void} reply Takes a POST's reply, which may name a job.
 *
 * @typedef {(transport: string, url: any, method: string, body?: unknown, extra?: object) => Tap | undefined} StartTap
 */

/** @type {(tests: import('streamgauge').Options['match'], url: string) => boolean} */
const names = (tests, url) =>
  [tests ?? []].flat().some((test) =>
    typeof test === 'function' ? test(url) : typeof test === 'string' ? url.includes(test) : url.search(test) >= 0,
  );

/**
 * Decides which requests are looked at. Those that it passes over cost no call into the engine.
 * @param {import('streamgauge').Options} options
 * @param {import('./link.js').Emit} emit
 * @param {<T>(what: string, run: () => T) => T | undefined} attempt Runs the app's own code.
 * @param {() => number | undefined} lastInput
 * @returns {StartTap}
 */
export function taps({ match, ignore, describe, sampleRate = 1, debug }, emit, attempt, lastInput) {
  let lastId = 0;
  let draw = 0;
  let drawnAt = -SHARED_DRAW_MS;

  return (transport, target, method, payload, extra) => {
    const start = performance.now();
    const id = ++lastId;
    const url = method && new URL(target, document.baseURI).href;
    const body = typeof payload === 'string' ? payload : null;
    const post = (method = method.toUpperCase()) === 'POST';
    /** @type {(reason: string) => undefined} */
    const skip = (reason) => void (debug && emit(SKIP, id, { url, method, reason }));

    if (url && ignore && attempt('ignore', () => names(ignore, url))) return skip('ignore');
    if (post || !url || start - drawnAt >= SHARED_DRAW_MS) draw = Math.random();
    if (post) drawnAt = start;
    if (draw >= sampleRate) return skip('sampleRate');
    const about = url && describe && attempt('describe', () => describe({ url, method, body }));
    if (about === false) return skip('describe');

    const matched = !url || (match && attempt('match', () => names(match, url)));
    const request = { transport, url, method, body, about, matched, start, input: lastInput(), ...extra };
    let open = matched || (post && body && PROMPT_KEY.test(body) && MODEL_KEY.test(body));
    if (open) emit(OPEN, id, request);

    return {
      report: (op, value, time) => void (open && emit(op, id, value, time)),
      respond(status, header, time = performance.now()) {
        const type = header('content-type')?.toLowerCase() ?? '';
        if (!open) {
          open = STREAM_TYPE.test(type) || (post && type.includes('text/plain') && !header('content-length'));
          if (open) emit(OPEN, id, request);
          else skip(type);
        }
        if (open) emit(HEADERS, id, { status, header }, time);
        return !!open;
      },
      reply: (value) => void (post && emit(REPLY, id, { request, value })),
    };
  };
}
