// The capture: it notes what happens in the page, with true times, and leaves every decision to the engine.
import { createAttention } from './attention.js';
import { watchReader } from './input/reader.js';
import { createSigns } from './input/signs.js';
import { listenForSubmits } from './input/submits.js';
import { hookEventSource } from './network/event-source.js';
import { hookFetch } from './network/fetch.js';
import { createTaps } from './network/taps.js';
import { hookWebSocket } from './network/websocket.js';
import { hookXhr } from './network/xhr.js';
import { watchScreen } from './screen/index.js';
import { watchEntries, watchMainThread } from './timing.js';

/**
 * @typedef {object} Context
 * @property {import('streamgauge').Options} options
 * @property {import('./outbox.js').Outbox} outbox
 * @property {import('../host/patcher.js').Patcher} patcher
 * @property {import('../host/warnings.js').Warnings} warnings
 * @property {() => void} loadEngine To be called at each sign of a chat.
 */

/** @param {Context} context If its outbox is closed, nothing is hooked. */
export function startCapture(context) {
  const { outbox, patcher } = context;
  const attention = createAttention(outbox, patcher);
  const signs = createSigns(context);
  let expectFrame = () => {};

  Object.assign(attention.watchers, {
    screen(/** @type {Context['patcher']} */ own) {
      const whileWatching = { ...context, patcher: own };
      expectFrame = watchScreen(whileWatching, signs.lookSoon);
      watchEntries(whileWatching);
      watchReader(whileWatching);
    },
    mainThread: (/** @type {Context['patcher']} */ own) => watchMainThread({ ...context, patcher: own }),
    signs: signs.watch,
  });

  const taps = createTaps(context, attention, () => expectFrame());
  const wrap = hookFetch(taps, patcher);
  if (outbox.isOpen()) {
    hookXhr(taps, patcher);
    if (globalThis.EventSource) hookEventSource(taps, patcher);
    if (globalThis.WebSocket) hookWebSocket(taps, patcher);
    listenForSubmits(context, attention, signs);
  }
  return { attention, taps, wrap };
}
