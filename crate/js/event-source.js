import { ABORT, SOURCE_EVENT } from './ops.js';
import { outsideApp } from './zone.js';

/**
 * @param {import('./tap.js').StartTap} start
 * @param {import('./gauge.js').Patch} patch
 */
export function hookEventSource(start, patch) {
  /** @type {WeakMap<EventSource, import('./tap.js').Tap | undefined>} */
  const taps = new WeakMap();
  const { prototype } = EventSource;

  /** @type {(this: EventSource, event: Event) => void} */
  function listener(event) {
    taps.get(this)?.report(SOURCE_EVENT, event, event.timeStamp);
  }
  /** @type {(source: EventSource, type: string) => void} */
  const listen = (source, type) => outsideApp(() => addEventListener.call(source, type, listener));

  patch(globalThis, 'EventSource', (call) => {
    const source = call();
    taps.set(source, start('eventsource', {}, source.url, 'GET'));
    for (const type of ['open', 'message', 'error']) listen(source, type);
    return source;
  });
  // A named event goes only to listeners of that name, so the kit hears those that the app listens for.
  patch(prototype, 'addEventListener', (call, [type], source) => (listen(source, type), call()));
  patch(prototype, 'close', (call, _, source) => (taps.get(source)?.report(ABORT), call()));
}
