// XHR and EventSource, each without the kit and with it.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { bothWays } from '../support/both-ways.js';
import { ENGINES } from '../support/browser.js';
import { CHAT_ENDING, chatEvent, chatStream, paced, sse, words } from '../support/streams.js';
import { assertFields, useBrowser } from '../support/suite.js';

const THOUGHT = chatEvent({ reasoning: '考え中 🤔 '.repeat(200) });
const ENDED = { steps: paced([THOUGHT, CHAT_ENDING], { gap: 80 }) };
const UNENDING = { steps: [[0, THOUGHT]], end: 'hang' };

async function exchange({ url, stop, responseType = '' }) {
  const xhr = new XMLHttpRequest();
  const events = new Set();
  for (const type of ['loadstart', 'progress', 'load', 'abort', 'error', 'readystatechange']) {
    xhr.addEventListener(type, () => events.add(type === 'progress' ? type : `${type} ${xhr.readyState}`));
  }
  const ended = new Promise((resolve) => {
    xhr.onloadend = resolve;
    // WebKit may hand over one write in parts.
    const hasEvent = () => xhr.readyState === 3 && xhr.response.endsWith('\n\n');
    xhr.onreadystatechange = () => stop && hasEvent() && resolve(stop === 'abort' ? xhr.abort() : xhr.open('GET', '/'));
  });
  xhr.open('POST', url);
  xhr.responseType = responseType;
  xhr.send(ASK.body);
  await ended;
  // Whether one came before the stop depends on how the write was parted.
  if (stop) events.delete('progress');
  return [[...events], xhr.status, xhr.response, Object.keys(xhr)];
}

for (const engine of ENGINES) {
  describe(`XHR and EventSource in ${engine}`, () => {
    const context = useBrowser(engine);
    const serve = (script) => context.server.stream(script).url;

    for (const [name, script, options, expected] of [
      [
        'completes',
        ENDED,
        {},
        { outcome: 'complete', format: 'openai-chat', model: 'test-model', status: 200, skipped_events: 0 },
      ],
      ['is aborted', UNENDING, { stop: 'abort' }, { outcome: 'aborted', format: 'openai-chat' }],
      ['is opened again', UNENDING, { stop: 'open' }, { outcome: 'aborted', format: 'openai-chat' }],
      ['gets no response', { end: 'refuse' }, {}, { outcome: 'error', status: null }],
      [
        'is refused in JSON',
        { status: 400, type: 'application/json', steps: [[0, '{"error":"No"}']] },
        { responseType: 'json' },
        { error: 'HTTP 400 (No)' },
      ],
    ]) {
      it(`leaves alone an XHR that ${name}`, async () => {
        const { log } = await bothWays(context, exchange, { url: serve(script), ...options });
        assertFields(log[0], { transport: 'xhr', ...expected });
      });
    }

    it("never calls XHR's own throttle buffering", async () => {
      const record = await context.run(
        async (url) => {
          await start();
          const xhr = new XMLHttpRequest();
          xhr.open('POST', url);
          xhr.send(ASK.body);
          return (await logged())[0];
        },
        serve(chatStream(words(200), { gap: 5 })),
      );
      assertFields(record, { outcome: 'complete', answer_words: 200 });
      assert.notEqual(record.delivery, 'buffered', JSON.stringify(record.findings));
    });

    it('keeps the classes, and their errors, as they are', async () => {
      const scenario = () => {
        class Own extends EventSource {}
        const own = new Own('/none', { withCredentials: true });
        own.close();
        const misuses = [
          () => EventSource('/x'),
          () => new EventSource('http://['),
          () => new XMLHttpRequest().send(),
          () => XMLHttpRequest.prototype.abort.call({}),
        ];
        const errors = misuses.map((misuse) => {
          try {
            return misuse();
          } catch (error) {
            return error.name;
          }
        });
        const shapes = [fetch, EventSource, XMLHttpRequest.prototype.open].map(({ name, length }) => [name, length]);
        return [
          own instanceof Own,
          own.withCredentials,
          own.readyState,
          EventSource.CLOSED,
          EventSource.prototype.constructor === EventSource,
          errors,
          shapes,
        ];
      };
      await bothWays(context, scenario, null, { records: 0 });
    });

    const listen = ({ url, until }) =>
      new Promise((resolve) => {
        const [source, heard] = [new EventSource(url), []];
        const hear = ({ type, data }) => heard.push([type, data]) === until && resolve((source.close(), heard));
        source.addEventListener('named', hear);
        source.onmessage = source.onerror = hear;
      });
    const named = { steps: paced([`event: named\n${THOUGHT}`, CHAT_ENDING]), end: 'hang' };
    for (const [name, script, until, outcome] of [
      ['the app closes after the ending', named, 3, 'complete'],
      ['the app closes before it', UNENDING, 1, 'aborted'],
      ['the server closes before it', { steps: [[0, THOUGHT]] }, 2, 'truncated'],
    ]) {
      it(`calls an EventSource that ${name} ${outcome}`, async () => {
        const { log } = await bothWays(context, listen, { url: serve(script), until });
        assertFields(log[0], { transport: 'eventsource', outcome, status: 200 });
        assert.equal(typeof log[0].first_reasoning_ms, 'number');
      });
    }

    it('makes a record of each answer on one EventSource, and of what follows a reconnection', async () => {
      const responses = [
        [THOUGHT, CHAT_ENDING, THOUGHT, CHAT_ENDING, `retry: 50\n${THOUGHT}`],
        [THOUGHT, CHAT_ENDING],
      ];
      const url = context.server.route(async (_, response) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        for (const data of responses[0]) await sleep(20).then(() => response.write(data));
        responses.reverse();
        if (responses[0].length === 2) response.end();
      });
      const { log } = await bothWays(context, listen, { url, until: 11 }, { records: 4 });
      const endings = log.map(({ outcome, resumed, concurrent }) => [outcome, resumed, concurrent]);
      assert.deepEqual(endings, [
        ['complete', false, 1],
        ['complete', false, 1],
        ['truncated', false, 1],
        ['complete', true, 1],
      ]);
    });

    it("makes no record of an EventSource that is no model's", async () => {
      const url = serve({ steps: paced([sse({ unread: 3 }), sse('two\ndata: lines')]) });
      await bothWays(context, listen, { url, until: 3 }, { records: 0 });
    });
  });
}
