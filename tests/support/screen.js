// What the screen's tests and benchmarks share.

import assert from 'node:assert/strict';
import { CHAT_ENDING, chatEvent, paced } from './streams.js';

/** Firefox and WebKit round their clocks to a millisecond, and a moment is the difference of two. */
const ROUNDING_MS = 2;

export const pieces = (text) => text.match(/\s*\S+/g);

/** A chat stream with reasoning before its answer. */
export const reasoned = (reasoning, answer, pace) => ({
  steps: paced(
    [
      ...reasoning.map((piece) => chatEvent({ reasoning_content: piece })),
      ...answer.map((content) => chatEvent({ content })),
      CHAT_ENDING,
    ],
    pace,
  ),
});

/**
 * The URL of a page on which `run()` plays a scene: `{ app, html, streams, options, prompt, script, kit }`.
 * `app` is described in pages/screen/chat.js. It and `options` go into the page as source text.
 */
export function scenePage(server, chatScript, { app, html = '', streams, options = '{}', prompt, script, kit }) {
  const urls = streams.map((stream) => server.stream(stream).url);
  const scripts = [chatScript, script].filter(Boolean).map((url) => `<script src="${url}"></script>`);
  const settings = `{ ...${JSON.stringify({ urls, prompt })}, options: ${options} }`;
  return server.page(`${html}${scripts.join('')}<script>window.run = () => chat(${app}, ${settings});</script>`, {
    kit,
  });
}

export function assertWithin(value, { from, to }, name) {
  const holds = value !== null && value >= from - ROUNDING_MS && value <= to + ROUNDING_MS;
  assert.ok(holds, `${name} is ${value}, but the page showed it between ${from.toFixed(1)} and ${to.toFixed(1)}`);
}

export const findings = (record) => record.findings.map((finding) => finding.kind);

export function assertFirstSeen({ record, first, errors }) {
  assert.deepEqual(errors, []);
  assert.equal(record.visibility, 'seen');
  assertWithin(record.first_visible_ms, first, 'first_visible_ms');
  const { visible } = record.timeline;
  const grows = visible.every(([at, chars], i) => i === 0 || (at >= visible[i - 1][0] && chars >= visible[i - 1][1]));
  assert.ok(grows, `progress went back: ${JSON.stringify(visible)}`);
}

/** The record has the moments at which the page began and finished showing the answer. */
export function assertSeen(result) {
  const { record, last } = result;
  assertFirstSeen(result);
  assertWithin(record.last_visible_ms, last, 'last_visible_ms');
  assert.equal(record.timeline.visible.at(-1)[1], record.answer_chars);
  assert.ok(!findings(record).includes('not-all-shown'));
}

export function assertNotFound({ record, errors }) {
  assert.deepEqual(errors, []);
  const { visibility, first_visible_ms, last_visible_ms, render } = record;
  assert.deepEqual([visibility, first_visible_ms, last_visible_ms, render], ['not-found', null, null, null]);
}
