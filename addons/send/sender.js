// When records are sent, sent again, and given up.

const BATCH_DELAY_MS = 2000;
/** With this much waiting a batch goes at once, so that what is left at the end fits in KEEPALIVE_BYTES. */
const SEND_AT_BYTES = 24_000;
/** A quarter of what nginx takes by default. */
const BATCH_BYTES = 256_000;
/** A longer record is sent without its text. */
const RECORD_BYTES = 1_000_000;
/** Some 700 records with timelines. Past it they are shortened, and then the oldest go. */
const QUEUE_BYTES = 4_000_000;
/** A tenth of the site's localStorage. */
const OUTBOX_BYTES = 500_000;
/** Requests that outlive a page share 64 KiB. A quarter of that is left for the app's own. */
const KEEPALIVE_BYTES = 48_000;
/** A tab that was still closing as this page loaded has saved its records by then. */
const SECOND_TAKE_MS = 5000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;
const LONGEST_RETRY_AFTER_MS = 600_000;
const TIMEOUT_MS = 30_000;

/** The hooks pass over a fetch whose options have this. */
const OWN = Symbol.for('streamgauge.own');

/**
 * @typedef {object} Entry A record that the collector has not acknowledged.
 * @property {string} line
 * @property {number} bytes
 * @property {boolean} [isShort]
 * @property {'plain' | 'keepalive'} [inFlight]
 */

/** @typedef {DocumentVisibilityState | 'leaving'} PageState */

/** @param {string} line */
const sized = (line) => ({ line, bytes: new TextEncoder().encode(line).length + 1 });
/** @param {Entry[]} entries */
const sizeOf = (entries) => entries.reduce((sum, entry) => sum + entry.bytes, 0);

/** @type {(entries: Entry[], limit: number) => Entry[]} The first ones that fit. */
function within(entries, limit) {
  let room = limit;
  return entries.filter((entry) => (room -= entry.bytes) >= 0);
}

/**
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {import('./jsonl.js').Encoding} encoding
 * @param {import('./outbox.js').Outbox} [outbox]
 */
export function sender(url, headers, encoding, outbox) {
  /** @type {Entry[]} */
  let queue = outbox?.take().map(sized) ?? [];
  /** @type {PageState} */
  let page = 'visible';
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let [failures, batchBytes, isSaved, stopped] = [0, BATCH_BYTES, false, false];
  const warned = new Set();

  /** @param {string} message */
  function warn(message) {
    if (!warned.has(message)) console.warn(`streamgauge: ${message}`);
    warned.add(message);
  }

  const waiting = () => queue.filter((entry) => !entry.inFlight);

  /** @type {(entries: Entry[], limit: number) => Entry[]} Shortens them, oldest first, until they fit. */
  function shortenedTo(entries, limit) {
    let excess = sizeOf(entries) - limit;
    for (const entry of entries.filter(({ isShort }) => !isShort)) {
      if (excess <= 0) break;
      const short = sized(encoding.shorten(entry.line));
      excess -= entry.bytes - short.bytes;
      Object.assign(entry, short, { isShort: true });
    }
    return entries;
  }

  /** @type {(entries: Entry[], limit: number) => Entry[]} */
  const newestWithin = (entries, limit) => within([...shortenedTo(entries, limit)].reverse(), limit).reverse();

  /** @param {number} ms */
  function flushIn(ms) {
    clearTimeout(timer);
    timer = stopped ? undefined : setTimeout(flush, ms);
  }

  /** Sends one batch, unless one is under way. */
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    const [first, ...rest] = waiting();
    if (!first || queue.some((entry) => entry.inFlight === 'plain')) return;
    post([first, ...within(rest, batchBytes - first.bytes)], 'plain');
  }

  /** A hidden page may be ended without notice, so nothing waits for a timer, and all is saved. */
  function secure() {
    const outliving = queue.filter((entry) => entry.inFlight === 'keepalive');
    const room = KEEPALIVE_BYTES - sizeOf(outliving);
    // A plain request dies with the page.
    const left =
      page === 'leaving'
        ? shortenedTo(
            queue.filter((entry) => !outliving.includes(entry)),
            room,
          )
        : waiting();
    const batch = within(left, room);
    if (batch.length > 0 && (page === 'leaving' || failures === 0)) post(batch, 'keepalive');
    save();
  }

  function save() {
    // A closing page never hears the answer. Where a copy would count twice, no news is taken as good news.
    const isInDoubt = (/** @type {Entry} */ entry) =>
      encoding.dropsCopies || failures > 0 || entry.inFlight !== 'keepalive';
    const kept = newestWithin(
      queue.filter(isInDoubt).map((entry) => ({ ...entry })),
      OUTBOX_BYTES,
    );
    if (isSaved || kept.length > 0) outbox?.save(kept.map((entry) => entry.line));
    isSaved = kept.length > 0;
  }

  /** @type {(batch: Entry[], how: Entry['inFlight']) => Promise<void>} */
  async function post(batch, how) {
    for (const entry of batch) entry.inFlight = how;
    const response = await request(encoding.join(batch.map((entry) => entry.line)), how === 'keepalive');
    for (const entry of batch) if (entry.inFlight === how) entry.inFlight = undefined;

    const status = response?.status ?? 0;
    if (!response || status === 408 || status === 429 || status >= 500) {
      // The jitter keeps a fleet of pages from coming back at the same instant.
      const backOff = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS) * (1 - Math.random() / 4);
      flushIn(Math.max(backOff, retryAfter(response)));
    } else {
      if (status === 413 && batch.length > 1) {
        batchBytes = sizeOf(batch) / 2;
      } else {
        if (!response.ok) warn(`${url} answered ${status}, so records were dropped.`);
        queue = queue.filter((entry) => !batch.includes(entry));
      }
      failures = 0;
      if (waiting().length > 0) flushIn(0);
    }
    if (isSaved || page !== 'visible') save();
  }

  /** @type {(body: string, keepalive: boolean) => Promise<Response | undefined>} */
  async function request(body, keepalive) {
    try {
      const init = { method: 'POST', headers, body, keepalive, signal: AbortSignal.timeout(TIMEOUT_MS), [OWN]: true };
      const response = await fetch(url, init);
      // A keepalive request gives its share back only once its response has been read.
      await response.arrayBuffer().catch(() => {});
      return response;
    } catch {
      return undefined;
    }
  }

  function takeLate() {
    const late = page === 'visible' ? (outbox?.take() ?? []) : [];
    queue.push(...late.map(sized));
    if (late.length > 0 && failures === 0) flush();
  }

  if (queue.length > 0) flushIn(0);
  const secondTake = outbox && setTimeout(takeLate, SECOND_TAKE_MS);
  return {
    /** @param {string} line */
    add(line) {
      const kept = newestWithin([...queue, ...shortenedTo([sized(line)], RECORD_BYTES)], QUEUE_BYTES);
      if (kept.length <= queue.length) warn(`${url} is not keeping up, so the oldest records were dropped.`);
      queue = kept;
      if (page !== 'visible') secure();
      if (failures > 0 || page === 'leaving') return;
      if (sizeOf(waiting()) >= SEND_AT_BYTES) flush();
      else if (!timer) flushIn(BATCH_DELAY_MS);
    },
    /** @param {PageState} state */
    pageIs(state) {
      page = state;
      if (page !== 'visible') secure();
      else if (!timer && waiting().length > 0) flushIn(0);
    },
    isLeaving: () => page === 'leaving',
    retryNow: flush,
    stop() {
      if (stopped) return;
      [stopped, page] = [true, 'leaving'];
      clearTimeout(timer);
      clearTimeout(secondTake);
      secure();
    },
  };
}

/** @param {Response} [response] In milliseconds. The header holds seconds or a date. */
function retryAfter(response) {
  const value = response?.headers.get('retry-after') ?? '';
  return Math.min(
    (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0,
    LONGEST_RETRY_AFTER_MS,
  );
}
