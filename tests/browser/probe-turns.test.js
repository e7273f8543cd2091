// `streamgauge probe` and `meter.answer` wait for a whole turn, and the probe saves its capture.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { measure } from '../../dist/npm/playwright.js';
import { launchChromium } from '../support/browser.js';
import { streamgauge } from '../support/logs.js';
import { ONCE, probe } from '../support/probe.js';
import { startServer } from '../support/server.js';
import { chatEvent, chatStream, paced, sse, words } from '../support/streams.js';
import { assertWithin } from '../support/suite.js';

/** As in the page. */
const TOOL_MS = 2500;

let server;
before(async () => (server = await startServer()));
after(() => server.close());

const ANSWER = chatStream(words(12));
const CALL = { tool_calls: [{ index: 0, id: 'call_1', function: { name: 'weather', arguments: '{}' } }] };
const PREAMBLE = {
  steps: paced(
    [
      ...['Let me ', 'check ', 'that.'].map((content) => chatEvent({ content })),
      chatEvent(CALL),
      chatEvent({}, 'tool_calls') + sse('[DONE]'),
    ],
    { start: 100 },
  ),
};
const BUSY = { status: 429, type: 'text/plain', headers: { 'retry-after': '2' }, steps: [[0, 'Later']] };

/** The body of an agent's page, whose backend plays these scripts, one for each request. */
function agent(scripts, formAttributes = '') {
  const streams = scripts.map((script) => server.stream(script));
  let count = 0;
  const api = server.route((_, response) => response.writeHead(307, { location: streams[count++].url }).end());
  return `<main></main><form data-api="${api}" ${formAttributes}><input name="ask" aria-label="Message"></form>
    <script type="module" src="/pages/probe/agent.js"></script>`;
}
const page = (body) => server.page(body, { kit: false });
const stepsOf = (records) =>
  records.map(({ turn, outcome }) => `${turn.step} ${outcome} ${turn.id === records[0].turn.id}`);

describe('a turn', { concurrency: 2 }, () => {
  it('of a preamble, a tool in the page, a 429 and the answer is one run, with all its records', async () => {
    const { status, stderr, records } = await probe([page(agent([PREAMBLE, BUSY, ANSWER])), ...ONCE]);
    assert.deepEqual([status, stepsOf(records)], [0, ['1 complete true', '2 error true', '3 complete true']], stderr);
    const { first_text_ms, answer_ms } = records[2].turn;
    assertWithin(answer_ms - first_text_ms, TOOL_MS + 2000, Infinity);
  });

  it('that hangs after its preamble has failed', async () => {
    const url = page(agent([PREAMBLE, { end: 'hang' }]));
    const { status, stderr, records } = await probe([url, ...ONCE, '--timeout', '6']);
    assert.deepEqual([status, stepsOf(records)], [2, ['1 complete true', '2 error true']], stderr);
  });

  it('gives meter.answer its last record', async (test) => {
    const browser = await launchChromium();
    test.after(() => browser.close());
    const opened = await browser.newPage();
    const meter = await measure(opened);
    await opened.goto(page(agent([PREAMBLE, ANSWER])));
    await opened.getByRole('textbox').fill('Will it rain?');
    const record = await meter.answer(() => opened.keyboard.press('Enter'));
    assert.deepEqual([record.turn.step, record], [2, (await meter.records())[1]]);
    assertWithin(record.turn.answer_ms, TOOL_MS, Infinity);
  });

  it('counts from the key press when Enter loads a new page', async () => {
    const LOAD_MS = 1200;
    const body = agent([ANSWER]);
    const slow = server.route((_, response) =>
      setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(body), LOAD_MS),
    );
    const { status, stderr, records } = await probe([page(agent([], `action="${slow}"`)), ...ONCE]);
    assert.deepEqual([status, records.length], [0, 1], stderr);
    const [{ perceived_ms, input_delay_ms, first_visible_ms, turn }] = records;
    assertWithin(input_delay_ms, LOAD_MS, LOAD_MS + 2000);
    assertWithin(perceived_ms - input_delay_ms - first_visible_ms, -0.2, 0.2);
    assert.deepEqual([turn.first_text_ms, turn.answer_ms], [perceived_ms, perceived_ms]);
  });

  it('is in the saved capture, which gives the same record again and is not taken for a log', async () => {
    const flags = ['--runs', '1', '--fresh', '--no-pictures', '--save-capture'];
    const { status, stderr, records, folder } = await probe([page(agent([ANSWER, ANSWER])), ...flags]);
    assert.equal(status, 0, stderr);
    assert.match(stderr, /capture\.jsonl\.gz.* holds the conversation/);
    assert.deepEqual(
      readdirSync(folder).filter((name) => name.startsWith('capture')),
      ['capture-1.jsonl.gz', 'capture.jsonl.gz'],
    );
    const { text: _text, ...replayed } = JSON.parse(streamgauge(['analyze', join(folder, 'capture.jsonl.gz')]).stdout);
    assert.deepEqual(replayed, records[0]);
    assert.equal(JSON.parse(streamgauge(['report', folder, '--format', 'json']).stdout)[0].requests, 1);
  });
});
