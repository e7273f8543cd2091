// Ground truth for the screen's clock: the compositor's own frames, by the DevTools screencast.

import { setTimeout as sleep } from 'node:timers/promises';
import { PNG } from 'pngjs';

/** Only the answer has this colour, on white. Strokes this thick cover whole pixels. */
export const INK = 'color: #f0f !important; font-weight: 900 !important; font-size: 20px !important';

/** At half opacity, magenta on white has half its green left. */
function countInk({ data }) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += data[at] > 230 && data[at + 1] <= 128 && data[at + 2] > 230;
  return count;
}

/**
 * Films a Playwright page during `action`. Gives the action's result, the film's width in pixels, and the moments, in
 * milliseconds since the epoch, of the first frame with ink and of the last in which the ink changed.
 */
export async function film(page, action) {
  const devtools = await page.context().newCDPSession(page);
  const frames = [];
  devtools.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    frames.push({ at: metadata.timestamp * 1000, data });
    devtools.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await devtools.send('Page.startScreencast', { format: 'png' });
  while (frames.length === 0) await sleep(20);
  const result = await action();
  await sleep(150);
  await devtools.send('Page.stopScreencast');

  // Decoded only now, so as not to take the processor from the page.
  frames.sort((a, b) => a.at - b.at);
  const decode = (frame) => PNG.sync.read(Buffer.from(frame.data, 'base64'));
  const ink = (frame) => (frame.ink ??= countInk(decode(frame)));
  const first = frames.find((frame) => ink(frame) > 0);
  const last = frames.findLast((frame, index) => index > 0 && ink(frame) !== ink(frames[index - 1]));
  return { result, width: decode(frames[0]).width, first: first?.at, last: last?.at };
}
