// What the reader does while an answer comes: typing, clicking and scrolling.

const UP_KEYS = ['ArrowUp', 'PageUp', 'Home'];
/** A wheel or a finger gives many events for one gesture. */
const GESTURE_MS = 100;

/**
 * Notes the reader's gestures until the patcher is undone, and from the first of them each scroll.
 * @param {import('../index.js').Context} context
 */
export function watchReader({ outbox, patcher }) {
  let [lastGesture, lastAt, touchY, hasGestured] = ['', 0, 0, false];

  /** @type {(gesture: import('streamgauge-capture').Gesture, event: Event) => void} */
  function report(gesture, { timeStamp }) {
    if (gesture === lastGesture && timeStamp - lastAt < GESTURE_MS) return;
    [lastGesture, lastAt] = [gesture, timeStamp];
    hasGestured ||= gesture !== 'key';
    outbox.post({ gesture }, timeStamp);
  }

  /** @type {Record<string, (event: any) => void>} */
  const listeners = {
    wheel: (event) => event.deltaY && report(event.deltaY < 0 ? 'scrollUp' : 'scrollDown', event),
    touchstart: (event) => (touchY = event.touches?.[0]?.clientY),
    touchmove(event) {
      const clientY = event.touches?.[0]?.clientY;
      report(clientY > touchY ? 'scrollUp' : 'scrollDown', event);
      touchY = clientY;
    },
    pointerdown: (event) => event.isTrusted && report('press', event),
    keydown(event) {
      const scrollsUp = UP_KEYS.includes(event.key) && !event.target.matches?.(':read-write');
      if (event.isTrusted) report(scrollsUp ? 'scrollUp' : 'key', event);
    },
    // Reading a position forces layout, so an app that follows its text pays for that only once the reader has moved.
    scroll({ target }) {
      if (!hasGestured) return;
      const { scrollTop, scrollHeight, clientHeight } = target === document ? document.scrollingElement : target;
      if (scrollHeight > clientHeight)
        outbox.post({ scrolled: { top: scrollTop, toEnd: scrollHeight - clientHeight - scrollTop } });
    },
  };
  for (const [type, listener] of Object.entries(listeners)) patcher.listen(globalThis, type, listener);
}
