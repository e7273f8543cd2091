// Reports requests to the recorder, which decides what they are. Only those that cannot be an answer are passed over
// here, since a call into the engine for each would cost every request of the page.
import { pageName } from './privacy.js';

const STREAM_TYPE = /event-?stream|nd-?json|json-?l|stream\+json/i;
/** What a POST's chunked answer is served as when nobody chose a stream's type. */
const LOOSE_TYPE = /^$|text\/plain/i;
const PROMPT_KEY = /"\w*(message|contents|prompt|input|question)s?"/i;
const MODEL_KEY = /"(model|stream|role|parts|parameters)"/;
/** A job's reply is small, and its stream is asked for at once. */
const [REPLY_CHARS, REPLY_VALUES, REPLIES_KEPT, REPLY_KEPT_MS] = [4096, 200, 64, 5000];

/**
 * @typedef {import('streamgauge-recorder').Event} Event
 * @typedef {import('streamgauge-recorder').Request} Request
 * @typedef {ReturnType<typeof createTaps>} Taps
 * @typedef {NonNullable<ReturnType<Taps['start']>>} Tap
 *
 * @typedef {object} Call A request as the app made it. An answer that the app hands over has no URL.
 * @property {Request['transport']} transport
 * @property {unknown} [url]
 * @property {string} [method]
 * @property {any} [headers]
 * @property {unknown} [body]
 * @property {import('streamgauge').About} [about]
 * @property {boolean} [wrapped]
 */

/** @type {(error: any, signal?: AbortSignal | null) => Event} */
export function endingOf(error, signal) {
  const message = String(error?.message ?? 'the connection failed');
  if (!signal?.aborted) return { failed: message };
  return signal.reason?.name === 'TimeoutError' ? { timedOut: message } : 'aborted';
}

/** @type {(headers: any) => [string, string][]} */
function listOf(headers) {
  try {
    // An iterator would be used up.
    return headers?.next ? [] : [...new Headers(headers)];
  } catch {
    return [];
  }
}

/** @type {(value: unknown) => string} */
function smallJson(value) {
  if (typeof value === 'string') return value.length > REPLY_CHARS ? '' : value;
  let room = REPLY_VALUES;
  return JSON.stringify(value, (_, part) =>
    room-- > 0 && !Array.isArray(part) && !(part?.length > REPLY_CHARS) ? part : null,
  );
}

/**
 * @param {import('streamgauge').Options} options
 * @param {import('./outbox.js').Outbox} outbox
 * @param {import('./warnings.js').Warnings} warnings
 */
export function createTaps(options, outbox, warnings) {
  const { warn, attempt, asJson } = warnings;
  let lastId = 0;
  /** @type {'streams' | 'posts' | 'everything'} */
  let attention = 'streams';
  /** @type {typeof import('./payloads.js').payloads | undefined} While the recorder wants everything. */
  let payloads;
  /** @type {Map<number, 'followed' | 'muted'>} The connections that the recorder knows. */
  const known = new Map();
  /** @type {{ at: number, post: () => void }[]} Most replies start no job, so they wait until a stream opens. */
  let replies = [];

  /** @type {(option: 'match' | 'ignore', url: string) => boolean} */
  const isNamedBy = (option, url) =>
    attempt(option, () =>
      [options[option] ?? []]
        .flat()
        .some((test) =>
          typeof test === 'function'
            ? test(url)
            : typeof test === 'string'
              ? url.includes(test)
              : url.search(test) >= 0,
        ),
    ) ?? false;

  /** @param {Call} call */
  function start(call) {
    if (!outbox.isOpen()) return;
    const [at, id, draw] = [performance.now(), ++lastId, Math.random()];
    const method = call.method?.toUpperCase() ?? '';
    const url = method && new URL(/** @type {string} */ (call.url), document.baseURI).href;
    const body = typeof call.body === 'string' ? call.body : null;
    const isPost = method === 'POST';
    const isIgnored = url && isNamedBy('ignore', url);
    const about = url && !isIgnored ? attempt('describe', () => options.describe?.({ url, method, body })) : call.about;
    if (/** @type {any} */ (about)?.then) warn('`describe` must answer at once. It returned', 'a promise');
    const leftOutBy = isIgnored ? 'ignore' : about === false ? 'describe' : undefined;
    const matched = !url || isNamedBy('match', url);
    // Until the recorder can be asked, each request is sampled by itself.
    if (!outbox.isConnected() && draw >= (options.sampleRate ?? 1)) return;

    /** @type {() => Request} */
    const request = () => ({
      id,
      method,
      url,
      draw,
      matched,
      leftOutBy,
      start: at,
      epoch: Date.now() - performance.now(),
      page: location.pathname,
      pageName: pageName(options, warnings),
      transport: call.transport,
      headers: listOf(call.headers),
      body: body ?? undefined,
      payload: payloads?.ofBody(call.body),
      about: asJson('describe', about),
      wrapped: call.wrapped ?? false,
    });
    let isReported = false;
    /** @param {unknown} isWorthIt */
    const reportIf = (isWorthIt) => {
      if (isReported || !isWorthIt) return;
      isReported = true;
      known.set(id, 'followed');
      outbox.post({ request: request() });
    };
    const isPrompted = () => isPost && PROMPT_KEY.test(body ?? '');
    const wantsData = () => known.get(id) === 'followed' || Boolean(payloads && known.has(id));
    /** @type {(event: Event, at?: number) => void} */
    const send = (event, at) => void (known.has(id) && outbox.post({ on: [id, event] }, at));

    /** @type {(event: Event) => void} */
    function end(event) {
      reportIf(isPost && !leftOutBy && typeof event === 'object');
      send(event);
      known.delete(id);
    }

    return {
      matched,
      wantsData,
      send,
      end,
      /** @param {boolean} [isLasting] Once the request has left. A connection that stays open may carry any later answer. */
      open(isLasting) {
        const isWanted = options.debug || isLasting || payloads || (attention === 'posts' && isPost);
        const isLikely = matched || (isPrompted() && MODEL_KEY.test(body ?? ''));
        reportIf(isWanted || (isLikely && !leftOutBy));
      },
      /** @type {(status: number, headers: Pick<Headers, 'get'>, list: () => [string, string][]) => boolean} Says whether the body is wanted. */
      head(status, headers, list) {
        const respondedAt = performance.now();
        const type = headers.get('content-type') ?? '';
        const isChunked = () => !headers.get('content-length') && (LOOSE_TYPE.test(type) || isPrompted());
        // A long poll is sent before the question that it answers.
        reportIf(!leftOutBy && (payloads || STREAM_TYPE.test(type) || (isPost && (status >= 400 || isChunked()))));
        if (!known.has(id)) return false;
        if (method === 'GET') for (const reply of replies.splice(0)) reply.post();
        send({ head: [status, list()] }, respondedAt);
        return known.get(id) === 'followed' || (wantsData() && !payloads?.isAsset(type));
      },
      /** @param {unknown} value What the app has read of a POST's reply, which may name a job. */
      reply(value) {
        if (!isPost || leftOutBy) return;
        const readAt = performance.now();
        replies = replies.filter((reply) => readAt - reply.at < REPLY_KEPT_MS).slice(1 - REPLIES_KEPT);
        replies.push({
          at: readAt,
          post: () => outbox.post({ reply: [request(), attempt('reply', () => smallJson(value)) ?? ''] }, readAt),
        });
      },
      /** @param {string} warning What the app did wrong, so that any record would be false. */
      misuse(warning) {
        warn(warning);
        end('lost');
      },
    };
  }

  return {
    start,
    /** @type {(level: typeof attention, reader?: typeof payloads) => void} */
    attend: (level, reader) => void ([attention, payloads] = [level, reader]),
    attention: () => attention,
    mute: (/** @type {number} */ id) => void (known.has(id) && known.set(id, 'muted')),
    forget: (/** @type {number} */ id) => void known.delete(id),
  };
}
