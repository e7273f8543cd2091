import { HEADERS, OPEN, REPLY, SKIP } from './ops.js';

const STREAM_TYPE = /event-?stream|nd-?json|json-?l|stream\+json/i;
const PROMPT_KEY = /"(messages|contents|prompt|inputs?)"/;
const MODEL_KEY = /"(model|stream|role|parts|parameters)"/;
/** For this long a GET shares the last POST's draw, so that a job and its stream are sampled together. */
const SHARED_DRAW_MS = 1e4;

/**
 * One request on its way to the engine.
 * @typedef {object} Tap
 * @property {(op: number, value?: any, time?: number) => void} report Silent until the request is looked at.
 * @property {(status: number, header: (name: string) => string | null, headers: Headers | string) => unknown} takeHead
 *   Takes the response's head, and says whether to look at its body.
 * @property {(value: unknown) => void} reply Takes a POST's reply, which may name a job.
 * @property {unknown} [failure] Why the body failed.
 *
 * @typedef {(transport: string, extra: object, url?: any, method?: string, body?: unknown) => Tap | undefined} StartTap
 */

/**
 * Decides which requests are looked at. Those that it passes over cost no call into the engine.
 * @param {import('./gauge.js').Line} line
 * @param {import('./gauge.js').Emit} emit
 * @param {() => number | undefined} lastInput
 * @returns {StartTap}
 */
export function taps({ options, attempt }, emit, lastInput) {
  let lastId = 0;
  let draw = 0;
  let drawnAt = -SHARED_DRAW_MS;

  return (transport, extra, target, method = '', payload) => {
    const start = performance.now();
    const id = ++lastId;
    // `begin` and `track` have neither a method nor a URL.
    const url = method && new URL(target, document.baseURI).href;
    const body = typeof payload === 'string' ? payload : null;
    const post = (method = method.toUpperCase()) === 'POST';
    /** @type {(reason: string) => undefined} */
    const skip = (reason) => void (options.debug && emit(SKIP, id, { url, method, reason }));
    /** @param {'match' | 'ignore'} option */
    const isNamedBy = (option) =>
      attempt(option, () =>
        [options[option] ?? []].flat().some((test) =>
          typeof test === 'function' ? test(url) : typeof test === 'string' ? url.includes(test) : url.search(test) >= 0,
        ),
      );

    if (url && isNamedBy('ignore')) return skip('ignore');
    if (post || !url || start - drawnAt >= SHARED_DRAW_MS) draw = Math.random();
    if (post) drawnAt = start;
    if (draw >= (options.sampleRate ?? 1)) return skip('sampleRate');
    const about = url && attempt('describe', () => options.describe?.({ url, method, body }));
    if (about === false) return skip('describe');

    const matched = !url || isNamedBy('match');
    const request = { transport, url, method, body, about, matched, start, input: lastInput(), ...extra };
    /** @type {unknown} */
    let open = matched || transport === 'eventsource' || (post && body && PROMPT_KEY.test(body) && MODEL_KEY.test(body));
    if (open) emit(OPEN, id, request);

    return {
      report: (op, value, time) => open && emit(op, id, value, time),
      takeHead(status, header, headers) {
        const time = performance.now();
        const type = header('content-type') ?? '';
        if (!open) {
          open = STREAM_TYPE.test(type) || (post && /text\/plain/i.test(type) && !header('content-length'));
          if (open) emit(OPEN, id, request);
          else skip(type);
        }
        if (open) emit(HEADERS, id, { status, headers }, time);
        return open;
      },
      reply: (value) => post && emit(REPLY, id, { request, value }),
    };
  };
}
