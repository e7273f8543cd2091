// The browser's own evidence: when the main thread was busy, how slowly it answered input, and each request's timing.

/** A timer beats at this pace while the page is calm. Beside Long Animation Frames it only has to notice a crowded queue. */
const [CALM_MS, CALM_BESIDE_LONG_FRAMES_MS] = [50, 150];
/** After a late beat it beats faster for a while, to time the next blocks closely. */
const [ALERT_MS, ALERT_FOR_MS] = [15, 1000];
/** A frame's work, or the timer's own slack, delays a beat by less than this. */
const LATE_MS = 25;
/** The least that Event Timing reports. */
const SHORTEST_INTERACTION_MS = 16;

/** @type {(type: string) => boolean} Asking for entries of another type would print a warning in the app's console. */
export const hasEntries = (type) => globalThis.PerformanceObserver?.supportedEntryTypes?.includes(type) ?? false;

/** @type {Record<string, (entry: any) => import('streamgauge-capture').Input | false>} */
const READERS = {
  'long-animation-frame': ({ startTime, duration, scripts }) => ({
    longFrame: {
      start: startTime,
      duration,
      scripts: scripts.map((/** @type {any} */ script) => ({
        start: script.startTime,
        duration: script.duration,
        function: script.sourceFunctionName,
        url: script.sourceURL,
        invokerType: script.invokerType,
      })),
    },
  }),
  event: ({ interactionId, startTime, duration }) =>
    interactionId > 0 && { interaction: { from: startTime, to: startTime + duration } },
  // An EventSource is `other`.
  resource: (entry) =>
    ['fetch', 'xmlhttprequest', 'other'].includes(entry.initiatorType) && {
      resource: {
        url: entry.name,
        start: entry.startTime,
        fetchStart: entry.fetchStart,
        connectingMs: entry.connectEnd - entry.domainLookupStart,
        requestStart: entry.requestStart,
        responseStart: entry.responseStart,
        responseEnd: entry.responseEnd,
        // No feature test shows this behaviour of Firefox's.
        awaitsBody: 'mozInnerScreenX' in globalThis,
        protocol: entry.nextHopProtocol,
        encodedBytes: entry.encodedBodySize,
        decodedBytes: entry.decodedBodySize,
      },
    },
};

/**
 * Notes performance entries until the patcher is undone.
 * @param {import('./index.js').Context} context
 */
export function watchEntries({ outbox, patcher }) {
  /** @param {PerformanceEntry[]} entries */
  function report(entries) {
    for (const entry of entries) {
      const input = READERS[entry.entryType](entry);
      if (input) outbox.post(input);
    }
  }

  const types = Object.keys(READERS).filter(hasEntries);
  if (types.length === 0) return;
  const observer = new PerformanceObserver(patcher.guard((list) => report(list.getEntries())));
  for (const type of types) {
    // Past long frames too: a request may be recognised only by its headers, which a long frame has delayed.
    const settings = { type, buffered: type === 'long-animation-frame', durationThreshold: SHORTEST_INTERACTION_MS };
    observer.observe(settings);
  }
  outbox.hooks.collectEntries = () => report(observer.takeRecords());
  patcher.onUndo(() => {
    observer.disconnect();
    outbox.hooks.collectEntries = undefined;
  });
}

/**
 * Runs a timer that notes when it fires late. It waits in line with the app's reads, so it also sees what Long
 * Animation Frames miss: a queue of short tasks.
 * @param {import('./index.js').Context} context
 */
export function watchMainThread({ outbox, patcher }) {
  const calmMs = hasEntries('long-animation-frame') ? CALM_BESIDE_LONG_FRAMES_MS : CALM_MS;
  // The app often renders the user's message straight after the request.
  let [due, alertUntil] = [Infinity, performance.now() + 1];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  const beat = patcher.guard(() => {
    const [now, from] = [performance.now(), due];
    const isLate = now - from >= LATE_MS && !document.hidden;
    if (isLate) alertUntil = now + ALERT_FOR_MS;
    const delay = now < alertUntil ? ALERT_MS : calmMs;
    // A hidden tab's timers are slowed on purpose.
    due = document.hidden ? Infinity : now + delay;
    clearTimeout(timer);
    timer = setTimeout(beat, delay);
    if (isLate) outbox.post({ busy: { from, to: now } }, now);
  });

  beat();
  // The engine must hear of a block before it hears of what follows, or it would take the block for a silence.
  outbox.hooks.beforeEvent = (at) => void (at - due >= LATE_MS && beat());
  patcher.onUndo(() => {
    clearTimeout(timer);
    outbox.hooks.beforeEvent = undefined;
  });
}
