import { outsideApp } from '../../crate/js/host/zone.js';
import { JSONL } from './jsonl.js';
import { otlp } from './otlp.js';
import { outbox } from './outbox.js';
import { sender } from './sender.js';

/** A turn that has had no record for so long is taken to be over. */
const LONGEST_TURN_GAP_MS = 600_000;

/** @type {typeof import('streamgauge/send').send} */
export function send(gauge, options) {
  const { url, format = 'jsonl', serviceName = 'streamgauge', headers, storage = true } = options ?? {};
  if (!url) throw new TypeError('send needs the url of a collector: send(gauge, { url })');
  if (format !== 'jsonl' && format !== 'otlp')
    throw new TypeError(`send's format is 'jsonl' or 'otlp', not '${format}'`);
  if (!globalThis.document) return () => {};

  const encoding = format === 'otlp' ? otlp(serviceName) : JSONL;
  // Both throw on a mistake, which fetch would otherwise pass off as a network failure.
  const address = new URL(url, document.baseURI).href;
  const allHeaders = { 'content-type': encoding.type, ...Object.fromEntries(new Headers(headers)) };

  return outsideApp(() => {
    const saved = storage ? outbox(`${format} ${address}`, encoding.shorten) : undefined;
    const queue = sender(address, allHeaders, encoding, saved);
    let isLeaving = false;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let releaseTimer;
    const release = () => queue.add(encoding.release?.() ?? []);

    /** @param {Event} [event] */
    function followPage(event) {
      if (event?.type.startsWith('page')) isLeaving = event.type === 'pagehide';
      if (isLeaving) release();
      // Browsers differ in which event comes first, and the app may send its own beacon on either.
      queue.pageIs(isLeaving ? (document.visibilityState === 'hidden' ? 'gone' : 'hidden') : document.visibilityState);
    }

    let listening = new AbortController();
    /** Listeners run in the order they were added, so adding ours again lets the app's beacons go first. */
    function listenLast() {
      listening.abort();
      const { signal } = (listening = new AbortController());
      // `visibilitychange` bubbles to the window after the document's own listeners.
      for (const type of ['pagehide', 'pageshow', 'visibilitychange'])
        window.addEventListener(type, followPage, { signal });
      window.addEventListener('online', queue.retryNow, { signal });
    }

    listenLast();
    followPage();
    const unsubscribe = gauge.onRecord((record) =>
      outsideApp(() => {
        queue.add(encoding.encode(record));
        clearTimeout(releaseTimer);
        if (encoding.release) releaseTimer = setTimeout(release, LONGEST_TURN_GAP_MS);
        if (isLeaving) release();
        // On a timer, since a listener that is added while the page is closing would miss the event under way.
        setTimeout(() => listening.signal.aborted || listenLast(), 0);
      }),
    );

    return () => {
      unsubscribe();
      listening.abort();
      clearTimeout(releaseTimer);
      outsideApp(() => (release(), queue.stop()));
    };
  });
}
