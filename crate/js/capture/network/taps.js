// Reports each request that may concern an answer, and then what happens on its connection.
import { pageName } from '../../host/privacy.js';
import { outsideApp } from '../../host/zone.js';
import { textOfBody } from './payloads.js';
import { isAsset, looksLikeModelCall, mayAnswer, mayHaveAsked } from './prefilter.js';

/** More than this on a connection that is in no known format is a download. */
const MOST_MUTED_BYTES = 2 ** 25;
/** By this much the engine can tell a download from an answer, so it is asked without the usual wait. */
const SAMPLE_BYTES = 2 ** 16;
/** @type {import('../attention.js').Want[]} */
const FOR_AN_ANSWER = ['screen', 'mainThread'];
/** A job's reply is small, and its stream is asked for at once. */
const [REPLY_CHARS, REPLY_VALUES, REPLIES_KEPT, REPLY_KEPT_MS] = [4096, 200, 64, 5000];

/**
 * @typedef {import('streamgauge-capture').Event} Event
 * @typedef {import('streamgauge-capture').Request} Request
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
 * @param {import('../index.js').Context} context
 * @param {import('../attention.js').Attention} attention
 * @param {() => void} onData Is called before the app gets data that it may show.
 */
export function createTaps({ options, outbox, warnings, loadEngine }, attention, onData) {
  const { warn, attempt, asJson } = warnings;
  let lastId = 0;
  /**
   * The connections that have been reported. A followed one may carry an answer in a known format. The data of a muted
   * one is reported only while the engine wants all traffic.
   * @type {Map<number, 'followed' | 'muted'>}
   */
  const known = new Map();
  /** @type {Set<number>} The followed connections that stay open, on which any POST may be answered. */
  const subscriptions = new Set();
  /** @type {{ at: number, post: () => void }[]} Most replies start no job, so they wait until a stream opens. */
  let replies = [];

  /** @type {(test: import('streamgauge').UrlTest, url: string) => boolean} */
  const passes = (test, url) =>
    typeof test === 'function' ? test(url) : typeof test === 'string' ? url.includes(test) : url.search(test) >= 0;

  /** @type {(option: 'match' | 'ignore', url: string) => boolean} */
  const isNamedBy = (option, url) =>
    attempt(option, () => [options[option] ?? []].flat().some((test) => passes(test, url))) ?? false;

  /** @type {(id: number, state?: 'muted') => void} */
  function stopFollowing(id, state) {
    subscriptions.delete(id);
    if (state && known.has(id)) known.set(id, state);
    else known.delete(id);
  }

  /** @param {Call} call */
  function start(call) {
    if (!outbox.isOpen()) return;
    const [at, id] = [performance.now(), ++lastId];
    const method = call.method?.toUpperCase() ?? '';
    const url = method && new URL(/** @type {string} */ (call.url), document.baseURI).href;
    const sent = { url, method, body: typeof call.body === 'string' ? call.body : null };
    const isIgnored = url && isNamedBy('ignore', url);
    const about = url && !isIgnored ? attempt('describe', () => options.describe?.({ ...sent })) : call.about;
    if (/** @type {any} */ (about)?.then) warn('`describe` must answer at once. It returned', 'a promise');
    const leftOutBy = isIgnored ? 'ignore' : about === false ? 'describe' : undefined;
    const matched = !url || isNamedBy('match', url);
    const isSocket = call.transport === 'websocket';
    let [isReported, mutedBytes] = [false, 0];
    let sentBytes = 0;

    /** @type {() => Request} */
    const request = () => ({
      id,
      method,
      url,
      matched,
      leftOutBy,
      start: at,
      epoch: Date.now() - performance.now(),
      page: location.pathname,
      pageName: pageName(options, warnings),
      transport: call.transport,
      headers: listOf(call.headers),
      body: sent.body ?? undefined,
      payload: attention.has('traffic') ? textOfBody(call.body) : undefined,
      about: asJson('describe', about),
      wrapped: call.wrapped ?? false,
      domNodes: document.getElementsByTagName('*').length,
    });

    function report() {
      if (isReported) return;
      isReported = true;
      if (!leftOutBy) known.set(id, 'muted');
      outbox.post({ request: request() });
    }

    function follow() {
      if (leftOutBy) return;
      report();
      if (known.has(id)) known.set(id, 'followed');
    }

    function expectAnswer() {
      if (leftOutBy) return;
      loadEngine();
      attention.raise(isSocket ? [...FOR_AN_ANSWER, 'traffic'] : FOR_AN_ANSWER);
      follow();
    }

    /** A socket carries all sorts of things, so it is read only while a question waits, unless the app has named it. */
    const isFollowed = () => known.get(id) === 'followed' && (matched || !isSocket);
    const wantsData = () =>
      isFollowed() || (attention.has('traffic') && known.has(id) && mutedBytes < MOST_MUTED_BYTES);

    /** @param {number} size */
    function beforeData(size) {
      if (!isFollowed()) return void (isSocket ? onData() : (mutedBytes += size));
      loadEngine();
      attention.raise(FOR_AN_ANSWER);
      onData();
    }

    /** @type {(event: Event) => void} */
    function end(event) {
      if (typeof event === 'object' && mayHaveAsked(sent) && !isReported) expectAnswer();
      if (known.has(id)) (isFollowed() ? outbox.postUrgent : outbox.post)({ on: [id, event] });
      stopFollowing(id);
    }

    return {
      matched,
      wantsData,
      end,
      /** @type {(event: Event, at?: number) => void} */
      send: (event, at) => void (known.has(id) && outbox.post({ on: [id, event] }, at)),
      /** @type {(event: Event, at?: number) => void} For an event that holds text. */
      sendText(event, at) {
        if (!known.has(id)) return;
        beforeData(0);
        outbox.post({ on: [id, event] }, at);
      },
      /** @type {(bytes: Uint8Array, at?: number) => void} */
      sendBytes(bytes, at) {
        if (!known.has(id) || bytes.length === 0) return;
        beforeData(bytes.length);
        outbox.postChunk(id, bytes, at);
        const before = sentBytes;
        sentBytes += bytes.length;
        if (before < SAMPLE_BYTES && sentBytes >= SAMPLE_BYTES) outsideApp(outbox.flush);
      },
      /** @param {boolean} [isLasting] To be called once the request has left. A lasting connection may carry any later answer. */
      open(isLasting) {
        const isModelMessage = method === 'SEND' && looksLikeModelCall({ ...sent, method: 'POST' });
        if ((matched && !isLasting) || isModelMessage || looksLikeModelCall(sent)) expectAnswer();
        else if (isLasting) follow();
        const mayAsk = method === 'SEND' || (method === 'POST' && subscriptions.size > 0);
        if (options.debug || isLasting || mayAsk || attention.has('traffic')) report();
      },
      /** @type {(status: number, headers: Pick<Headers, 'get'>, list: () => [string, string][]) => boolean} Says whether the body is wanted. */
      head(status, headers, list) {
        const respondedAt = performance.now();
        if (mayAnswer(sent, status, headers)) (method === 'POST' ? expectAnswer : follow)();
        // A long poll is sent before the question that it answers.
        if (attention.has('traffic') && !leftOutBy) report();
        if (!known.has(id)) return false;
        if (method === 'GET') for (const reply of replies.splice(0)) reply.post();
        if (method === 'GET' && isFollowed()) subscriptions.add(id);
        outbox.post({ on: [id, { head: [status, list()] }] }, respondedAt);
        return isFollowed() || (wantsData() && !isAsset(headers));
      },
      /** @param {unknown} value What the app has read of a POST's reply, which may name a job. */
      reply(value) {
        if (method !== 'POST' || leftOutBy) return;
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
    wantsTraffic: () => attention.has('traffic'),
    mute: (/** @type {number} */ id) => stopFollowing(id, 'muted'),
    forget: (/** @type {number} */ id) => stopFollowing(id),
    /** The page is going away. If it comes back, what was open stays unmeasured. */
    forgetAll: () => [known, subscriptions].forEach((connections) => connections.clear()),
  };
}
