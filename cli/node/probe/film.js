// Pictures of one answer, from the compositor's own frames.

/** @typedef {{ at: number, jpeg: string }} Frame `at` is in milliseconds since 1970. */

/** Of frames closer together than this only the last is kept, which bounds the memory that a long answer takes. */
const SPACING_MS = 30;
/** The gauge's time for a frame and the compositor's differ by up to this much. */
const AGREEMENT_MS = 35;
/** A busy machine delivers a frame this much later. */
const LATE_MS = 150;
const MOST_SPARE = 40;

/** @param {import('playwright-core').Page} page */
export async function startFilming(page) {
  const devtools = await page.context().newCDPSession(page);
  /** @type {Map<number, Frame>} */
  const frames = new Map();
  devtools.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    const at = (metadata.timestamp ?? 0) * 1000;
    frames.set(Math.floor(at / SPACING_MS), { at, jpeg: data });
    devtools.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await devtools.send('Page.startScreencast', { format: 'jpeg', quality: 70, maxWidth: 1100, maxHeight: 920 });
  return async function stop() {
    await devtools.send('Page.stopScreencast');
    return [...frames.values()].toSorted((a, b) => a.at - b.at);
  };
}

/**
 * Eight pictures: Enter, two of the wait, the first text, and four more to the last text. Spare ones follow, with
 * which a report keeps in step with another build's pictures.
 * @param {Frame[]} frames
 * @param {import('streamgauge').GaugeRecord[]} records Those of one turn.
 * @returns {import('../pictures.js').Picture[]}
 */
export function filmstrip(frames, records) {
  const shown = records.filter((record) => record.first_visible_ms !== null);
  const [opening, closing] = [shown[0], shown[shown.length - 1]];
  if (!opening || frames.length === 0) return [];
  const visible = opening.first_visible_ms ?? 0;
  const first = opening.perceived_ms ?? visible + (opening.input_delay_ms ?? 0);
  const enter = Date.parse(opening.started_at) + visible - first;
  const last = Date.parse(closing.started_at) + (closing.last_visible_ms ?? closing.end_ms) - enter;
  /** @type {(ms: number) => Frame} What the screen showed then. */
  const during = (ms) => frames.findLast(({ at }) => at <= enter + ms) ?? frames[0];
  /** @type {(ms: number) => Frame} The earliest that surely has what was painted then. */
  const after = (ms) =>
    frames.find(({ at }) => at >= enter + ms + AGREEMENT_MS && at <= enter + ms + LATE_MS) ?? during(ms + LATE_MS);
  /** @type {(ms: number, frame: Frame, mark?: string) => import('../pictures.js').Picture} */
  const picture = (ms, { jpeg }, mark) => ({ ms, jpeg, mark });
  const waiting = [1 / 3, 2 / 3].map((share) => first * share);
  const growing =
    last - first > 4 * LATE_MS ? [1 / 4, 2 / 4, 3 / 4].map((share) => first + (last - first) * share) : [];
  const step = Math.max(last / MOST_SPARE, SPACING_MS);
  const moments = Array.from({ length: Math.floor(last / step) }, (_, index) => (index + 1) * step);
  // From the first text on, no spare picture is older than the one that shows it.
  const spare = moments
    .map((ms) => ({ ...picture(ms, during(ms < first ? ms : Math.max(ms, after(first).at - enter))), spare: true }))
    .filter(({ jpeg }, index, all) => jpeg !== all[index - 1]?.jpeg);
  return [
    picture(0, during(0), 'enter'),
    ...waiting.map((ms) => picture(ms, during(ms))),
    picture(first, after(first), 'first'),
    ...growing.map((ms) => picture(ms, during(ms))),
    ...(last > first + 1 ? [picture(last, during(last + LATE_MS), 'last')] : []),
    ...spare,
  ];
}
