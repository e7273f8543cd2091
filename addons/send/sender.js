// When records are sent, saved, sent again, and given up.
import { deliverer } from './deliver.js';
import { OUTBOX_BYTES } from './outbox.js';
import { entryOf, newestWithin, shortenedTo, sizeOf, within } from './queue.js';

const BATCH_DELAY_MS = 2000;
/** A quarter of what nginx takes by default. */
const BATCH_BYTES = 256_000;
/** A longer record is sent without its text. */
const RECORD_BYTES = 1_000_000;
/** Some 700 records with timelines. Past it they are shortened, and then the oldest go. */
const QUEUE_BYTES = 4_000_000;
/** Requests that outlive a page share 64 KiB, and most of that is left for the app's own. */
const KEEPALIVE_BYTES = 16_000;
/** Leaves room in the outbox for the records' keys. */
const SAVED_BYTES = OUTBOX_BYTES * 0.9;
/** A tab that was still closing as this page loaded has saved its records by then. */
const SECOND_LOOK_MS = 5000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;
/** A page cannot tell a dead network from a redirect that CORS hides, so it warns only when failures persist. */
const FAILURES_BEFORE_WARNING = 3;

/**
 * @typedef {import('./queue.js').Entry} Entry
 * @typedef {DocumentVisibilityState | 'gone'} PageState
 */

/**
 * @param {string} url
 * @param {Record<string, string>} headers
 * @param {import('./jsonl.js').Encoding} encoding
 * @param {import('./outbox.js').Outbox} [outbox]
 */
export function sender(url, headers, encoding, outbox) {
  const { shorten } = encoding;
  const deliver = deliverer(url, headers, encoding);
  /** @type {Entry[]} */
  let queue = [];
  /** @type {PageState} */
  let page = 'visible';
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let [failures, batchBytes, stopped] = [0, BATCH_BYTES, false];
  const warned = new Set();

  /** @param {string} message */
  function warn(message) {
    if (!warned.has(message)) console.warn(`streamgauge: ${url} ${message}`);
    warned.add(message);
  }

  const waiting = () => queue.filter((entry) => !entry.inFlight);

  /** @param {number} ms */
  function flushIn(ms) {
    clearTimeout(timer);
    timer = stopped ? undefined : setTimeout(flush, ms);
  }

  /** Sends one batch, unless one is under way. */
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    if (queue.some((entry) => entry.inFlight === 'plain')) return;
    if (!stopped) adoptSaved();
    const [first, ...rest] = waiting();
    if (first) post([first, ...within(rest, batchBytes - first.bytes)], 'plain');
  }

  /** Queues what other pages have saved, and forgets what another tab has delivered since. */
  function adoptSaved() {
    const own = queue.filter((entry) => !entry.isAdopted || entry.inFlight);
    const ownKeys = new Set(own.map((entry) => entry.saved?.key));
    const others = outbox?.read().filter(({ key }) => !ownKeys.has(key)) ?? [];
    queue = [...others.map((saved) => ({ ...entryOf(saved.line), saved, isAdopted: true })), ...own];
  }

  /** Sends what fits in a request that outlives the page. Adopted records can wait for the next page. */
  function sendLast() {
    const own = queue.filter((entry) => !entry.isAdopted);
    const room = KEEPALIVE_BYTES - sizeOf(own.filter((entry) => entry.inFlight === 'keepalive'));
    // A plain request dies with the page, so its records go again.
    const left = own.filter((entry) => entry.inFlight !== 'keepalive');
    const batch = within(shortenedTo(left, room, shorten), room);
    if (batch.length > 0) post(batch, 'keepalive');
    // A closing page never hears the answer. Where a copy would count twice, no news is taken as good news.
    if (!encoding.dropsCopies && failures === 0) batch.forEach(unsave);
  }

  function save() {
    const isInDoubt = (/** @type {Entry} */ entry) =>
      encoding.dropsCopies || failures > 0 || entry.inFlight !== 'keepalive';
    const copies = queue.filter((entry) => !entry.isAdopted && isInDoubt(entry)).map((entry) => ({ ...entry, entry }));
    const unsaved = /** @type {typeof copies} */ (newestWithin(copies, SAVED_BYTES, shorten)).filter(
      ({ saved }) => !saved,
    );
    if (unsaved.length === 0) return;
    const keys = outbox?.save(unsaved.map(({ line }) => line));
    keys?.forEach((key, index) => (unsaved[index].entry.saved = { key, line: unsaved[index].line }));
  }

  /** @param {Entry} entry */
  function unsave(entry) {
    if (entry.saved) outbox?.remove(entry.saved);
    entry.saved = undefined;
  }

  /**
   * A page may crash, or be ended before its last events run. But other tabs send what is saved, so where a copy would
   * count twice, saving waits until the page is hidden or the collector fails.
   */
  function secure() {
    if (page === 'gone') sendLast();
    if (encoding.dropsCopies || page !== 'visible' || failures > 0) save();
  }

  /** @type {(batch: Entry[], how: Entry['inFlight']) => Promise<void>} */
  async function post(batch, how) {
    for (const entry of batch) entry.inFlight = how;
    const lines = batch.map((entry) => entry.line);
    const { result, warning, retryAfterMs = 0 } = await deliver(lines, how === 'keepalive');
    for (const entry of batch) if (entry.inFlight === how) entry.inFlight = undefined;

    if (result === 'retry' || result === 'unreachable') {
      // The jitter keeps a fleet of pages from coming back at the same instant.
      const backOff = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS) * (1 - Math.random() / 4);
      flushIn(Math.max(backOff, retryAfterMs));
      if (warning) warn(warning);
      if (result === 'unreachable' && failures >= FAILURES_BEFORE_WARNING && globalThis.navigator?.onLine) {
        warn(
          'cannot be reached, so records are kept for later. Check that it is up, allows this origin and needs no login.',
        );
      }
      return save();
    }
    if (result === 'split' && batch.length > 1) {
      batchBytes = sizeOf(batch) / 2;
    } else {
      if (warning) warn(warning);
      batch.forEach(unsave);
      queue = queue.filter((entry) => !batch.includes(entry));
    }
    failures = 0;
    if (waiting().length > 0) flushIn(0);
    else batchBytes = BATCH_BYTES;
  }

  adoptSaved();
  if (queue.length > 0) flushIn(0);
  const secondLook = outbox && setTimeout(() => !timer && flush(), SECOND_LOOK_MS);
  return {
    /** @param {string[]} lines */
    add(lines) {
      if (lines.length === 0) return;
      const all = [...queue, ...lines.flatMap((line) => shortenedTo([entryOf(line)], RECORD_BYTES, shorten))];
      queue = newestWithin(all, QUEUE_BYTES, shorten);
      if (queue.length < all.length) warn('is not keeping up, so the oldest records were dropped.');
      secure();
      if (failures > 0 || page === 'gone') return;
      // What is left when the page goes should fit in its last request.
      if (page === 'hidden' || sizeOf(waiting()) >= KEEPALIVE_BYTES) flushIn(0);
      else if (!timer) flushIn(BATCH_DELAY_MS);
    },
    /** @param {PageState} state */
    pageIs(state) {
      page = state;
      secure();
      // On a timer, which never fires if the page was hidden because it is closing.
      if (failures === 0 && waiting().length > 0) flushIn(0);
    },
    retryNow: flush,
    stop() {
      if (stopped) return;
      [stopped, page] = [true, 'gone'];
      clearTimeout(secondLook);
      secure();
      flush();
    },
  };
}
