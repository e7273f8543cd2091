// Plays scenes on pages/from-screen/chat.js, and compares records with what the page noted.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { ENGINES } from '../browser.js';
import { SAVES_CAPTURES, replayCapture, saveCapture } from '../captures.js';
import { assertWithin, pieces } from '../screen.js';
import { APP, assertFields, useBrowser } from '../suite.js';
import { serveReplies } from './backend.js';

export const PROMPT = 'Tell me about the sea, please.';
export const ANSWER = 'Tides rise twice a day because the moon pulls on the water, and the shore turns beneath it.';
export const SECOND = 'Waves begin as ripples that the wind keeps pushing, until they break in the shallows.';
export const THIRD = 'Salt comes from rock that rain has worn away over a very long time indeed.';

/** Longer than the 5 s of quiet after which any record would be final. */
export const PAST_QUIET_MS = 6000;

/** Steps that stream a text, or a list of deltas. */
export const streamed = (text, { kind = 'answer', start = 300, gap = 50 } = {}) =>
  (Array.isArray(text) ? text : pieces(text)).map((piece, index) => [start + index * gap, kind, piece]);

/** A whole reply: the steps in order of time, then its end. */
export function reply(...steps) {
  const sorted = steps.flat().sort((a, b) => a[0] - b[0]);
  return [...sorted, [(sorted.at(-1)?.[0] ?? 300) + 50, 'done']];
}

export const answerOf = (text, pace) => reply(streamed(text, pace));

/** Source text for a value that may hold arrow functions. */
function source(value) {
  if (typeof value === 'function' || value instanceof RegExp) return String(value);
  if (value?.constructor !== Object) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${source(item)}`)}}`;
}

/** Runs in the page. */
async function perform({ options, page, play, connectFirst, count, linger, frameUrl }) {
  const install = () => start({ keepText: true, ...options });
  if (!connectFirst) await install();
  let view = window;
  if (frameUrl) {
    const frame = tools.add(`<iframe src="${frameUrl}" width="700" height="500"></iframe>`);
    await new Promise((resolve) => (frame.onload = resolve));
    view = frame.contentWindow;
    if (view.streamgauge) await view.start({ keepText: true });
  }
  const chat = page && (await view.openChat(page));
  if (connectFirst) await install();
  const result = await play(chat, window.url);

  const log = () => [...new Set([window, view])].flatMap((frame) => frame.gauge?.records() ?? []);
  const played = performance.now();
  while (log().length < count && performance.now() < played + 12_000) await sleep(20);
  const waited = performance.now() - played;
  await sleep(linger);
  const capture = options?.keepCapture && (await (await gauge.capture()).text());
  return { capture, records: log(), turns: await chat?.truth(), result, waited, escaped, said };
}

/**
 * A scene has `carrier`, `replies`, `page` (see `openChat`; false for none), `options` for install, and
 * `play(chat, url)`, which acts as the user. `connectFirst` connects before install. `frame: { kit }` puts the chat in
 * an iframe. `count` records are waited for, and then `linger` ms for any too many.
 */
async function playScene(context, scene) {
  const {
    carrier = 'socket',
    replies = [answerOf(ANSWER)],
    play = (chat) => chat.ask(),
    count = replies.length,
    linger = 300,
  } = scene;
  const url = serveReplies(context.server, carrier, replies);
  const script = `<script src="${context.chatScript}"></script>`;
  const settings = source({
    options: scene.options,
    page: scene.page === false ? undefined : { carrier, url, ...scene.page },
    frameUrl: scene.frame && context.server.page(APP + script, scene.frame),
    connectFirst: scene.connectFirst,
    play,
    count,
    linger,
  });
  const body = `${scene.html ?? ''}${script}<script>window.url = '${url}'; window.run = () => (${perform})(${settings});</script>`;
  const played = await context.run(() => run(), undefined, { body });
  assert.deepEqual([played.escaped, played.said.warn], [[], []]);
  return { ...played, replies, url, count };
}

function assertCount({ records, count }) {
  const found = records.map(({ found_by, transport, text }) => `${found_by}, ${transport}: ${text?.answer}`);
  assert.equal(records.length, count, `expected ${count} records, and got ${JSON.stringify(found)}`);
}

/** Plays a scene whose saved capture is to stand for it, and saves that. */
async function recordScene(context, name, settings, check) {
  const options = { ...settings.options, keepCapture: true };
  const { capture, records, turns, result, replies, count } = await playScene(context, { ...settings, options });
  const answers = (turns ?? [])
    .slice(0, count)
    .map((turn) => (turn.frames[0] ? sinceAction(turn, turn.frames[0]) : null));
  saveCapture('scenes', name, capture, { answers, turns, result, replies, count });
  await check({ records, turns, result, replies, count });
}

/**
 * Declares a suite in each engine. `define` gets `scene(name, settings, check)`. Chromium plays every scene, several
 * at once since they mostly wait; the other engines, which show one page at a time, play those marked `everywhere`.
 * A scene marked `saved` tests a rule of the engine's, so its capture is replayed instead.
 */
export function describeScenes(title, define) {
  for (const engine of ENGINES) {
    describe(`${title}, in ${engine}`, { concurrency: engine === 'chromium' ? 4 : 1 }, () => {
      const context = useBrowser(engine);
      let bundled;
      define((name, settings, check = assertAnswers) => {
        if (engine !== 'chromium' && !settings.everywhere) return;
        const checkAll = (played) => (assertCount(played), check(played, settings.expect));
        it(name, async () => {
          const isSaved = settings.saved && !settings.everywhere;
          if (isSaved && !SAVES_CAPTURES) return checkAll(await replayCapture('scenes', name));
          context.chatScript = await (bundled ??= context.server.bundle('from-screen/chat.js'));
          await (isSaved
            ? recordScene(context, name, settings, checkAll)
            : checkAll(await playScene(context, settings)));
        });
      });
    });
  }
}

const answerSteps = (steps) => steps.filter(([, kind]) => kind === 'answer');
const withoutSpace = (text) => text?.replace(/\s/g, '');

/** From the user's action, as a record's `input_delay_ms` and `perceived_ms` count. */
const sinceAction = ({ acted }, { from, to }) => ({ from: from - acted.to, to: to - acted.from });

export function assertScreenTimes(record, turn) {
  assert.equal(record.visibility, 'seen');
  assertWithin(record.perceived_ms, sinceAction(turn, turn.frames[0]), 'perceived_ms');
  assertWithin(
    record.input_delay_ms + record.first_visible_ms,
    sinceAction(turn, turn.frames[0]),
    'the first visible text',
  );
  assertWithin(
    record.input_delay_ms + record.last_visible_ms,
    sinceAction(turn, turn.frames.at(-1)),
    'the last visible text',
  );
}

/** Text cannot arrive before the server sends it, and has arrived once the page has handled it. */
export function assertArrivals(record, turn, steps) {
  for (const [name, index] of [
    ['first_answer_ms', 0],
    ['last_answer_ms', -1],
  ]) {
    const arrived = { from: turn.sent.from + answerSteps(steps).at(index)[0], to: turn.arrivals.at(index) };
    assertWithin(record[name] === null ? null : record.input_delay_ms + record[name], sinceAction(turn, arrived), name);
  }
}

export function assertNoNetworkTimes(record) {
  assertFields(record, {
    first_byte_ms: null,
    first_token_ms: null,
    first_answer_ms: null,
    last_answer_ms: null,
    decode_tps: null,
    arrival: null,
  });
}

/**
 * The record is of this turn's answer. `text` is the answer as shown, if that is not as sent. `network` is 'unseen' if
 * the carrier cannot be seen, or 'optional' if null is as right as the true time. `request` is false if the page cannot
 * tell when its request left. Other keys are fields of the record.
 */
export function assertAnswer(record, turn, steps, { text, network, request = !network, ...fields } = {}) {
  const sent = answerSteps(steps)
    .map(([, , piece]) => piece)
    .join('');
  assert.equal(withoutSpace(record.text?.answer), withoutSpace(text ?? sent));
  assertFields(record, { found_by: 'screen', ...fields });
  assertScreenTimes(record, turn);
  if (request) assertWithin(record.input_delay_ms, sinceAction(turn, turn.sent), 'input_delay_ms');
  if (network === 'unseen') assertNoNetworkTimes(record);
  else if (network !== 'optional' || record.first_answer_ms !== null) assertArrivals(record, turn, steps);
}

/** One record for each reply. `expected` is as for `assertAnswer`: one for all, or a list. */
export function assertAnswers({ records, turns, replies }, expected) {
  for (const [index, steps] of replies.entries()) {
    assertAnswer(records[index], turns[index], steps, Array.isArray(expected) ? expected[index] : expected);
  }
}
