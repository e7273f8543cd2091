// Each long wait gets its own finding, from what a real browser says of the request.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { findings } from '../support/screen.js';
import { CHAT_ENDING, chatEvent, chatStream, paced, words } from '../support/streams.js';
import { assertWithin, useBrowser } from '../support/suite.js';

const findingOf = (record, kind) =>
  record.findings.find((finding) => finding.kind === kind) ??
  assert.fail(`no ${kind} in ${JSON.stringify(record.findings)}`);
const WHOLE =
  words(100)
    .map((content) => chatEvent({ content }))
    .join('') + CHAT_ENDING;

describe('a wait', () => {
  const context = useBrowser();
  const serve = (script) => context.server.stream(script).url;
  const recordOf = (script) =>
    context.run(async (url) => (await start(), await chat(url), (await logged())[0]), serve(script));

  for (const ms of [1500, 3500]) {
    test(`of ${ms} ms between Enter and the request is the page's`, async () => {
      const [record] = await context.run(
        async ({ url, ms }) => {
          await start();
          const field = document.body.appendChild(document.createElement('textarea'));
          field.value = 'A private question';
          field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
          await sleep(ms);
          await chat(url);
          return logged();
        },
        { url: serve(chatStream(words(10))), ms },
      );
      assertWithin(record.perceived_ms - record.first_visible_ms, ms - 2, ms + 1000);
      assertWithin(
        findingOf(record, 'slow-submit').cost_ms,
        record.input_delay_ms - 1,
        record.input_delay_ms + record.headers_ms,
      );
    });
  }

  for (const action of ['keydown', 'click']) {
    test(`in a slow ${action} handler counts, though the form's submit comes after it`, async () => {
      const [record] = await context.run(
        async ({ url, action }) => {
          await start();
          const [field, button] = document.forms[0].elements;
          const answered = Promise.withResolvers();
          field.value = 'A private question';
          field.form.addEventListener(action, () => {
            for (const until = performance.now() + 300; performance.now() < until;);
            if (action === 'keydown') button.click();
          });
          field.form.onsubmit = (event) => (event.preventDefault(), answered.resolve(chat(url)));
          if (action === 'click') button.dispatchEvent(new MouseEvent('click', { detail: 1, bubbles: true }));
          else field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
          await answered.promise;
          return logged();
        },
        { url: serve(chatStream(words(10))), action },
        { body: '<form><textarea></textarea><button>Send</button></form>' },
      );
      assertWithin(record.input_delay_ms, 300, 1000);
    });
  }

  test('for the first token is a slow start', async () => {
    assert.equal(findingOf(await recordOf(chatStream(words(30), { start: 2500 })), 'slow-start').where, 'source');
  });

  test('is not shortened by the comments that come through it', async () => {
    const record = await recordOf({
      steps: [...paced(Array(5).fill(': ping\n\n'), { start: 500, gap: 500 }), [3000, WHOLE]],
    });
    assertWithin(findingOf(record, 'whole-body').cost_ms, 2500, record.end_ms);
    assert.match(findingOf(record, 'whole-body').evidence, /comments/);
  });

  test('in an earlier wrapper that awaits a clone is the page, and gives no rate', async () => {
    const [record] = await context.run(
      async (url) => {
        const native = fetch;
        window.fetch = async (...args) => {
          const response = await native(...args);
          await response.clone().text();
          return response;
        };
        await start();
        await chat(url);
        return logged();
      },
      serve(chatStream(words(90))),
    );
    assertWithin(findingOf(record, 'held-in-page').cost_ms, 1000, record.end_ms);
    assert.deepEqual([record.decode_tps, record.itl_ms, record.delivery], [null, null, 'unknown']);
  });

  test('for a connection is found behind a wrapper that waits first', async () => {
    const records = await context.run(
      async (url) => {
        const native = fetch;
        window.fetch = async (...args) => (await sleep(150), native(...args));
        await start();
        await Promise.all(Array.from({ length: 7 }, () => chat(url)));
        return logged(7);
      },
      serve(chatStream(words(5), { start: 1500 })),
    );
    const [last] = records.toSorted((a, b) => b.headers_ms - a.headers_ms);
    assertWithin(findingOf(last, 'queued').cost_ms, 1400, last.headers_ms - 140);
    assert.deepEqual(
      records.flatMap(findings).filter((kind) => ['queued', 'held-in-page'].includes(kind)),
      ['queued'],
    );
  });

  test('is not put down to compression by `Content-Encoding: none`', async () => {
    const record = await recordOf({
      headers: { 'content-encoding': 'none', server: 'cloudflare' },
      headersAt: 1000,
      steps: [[1000, WHOLE]],
    });
    assert.doesNotMatch(findingOf(record, 'whole-body').advice, /is compressed|nginx/);
    assert.match(findingOf(record, 'whole-body').advice, /response_body_buffering/);
  });

  test('for short plain text that came whole names the header against sniffing', async () => {
    const record = await recordOf({ type: 'text/plain', steps: [[1200, words(60).join('')]] });
    assert.match(findingOf(record, 'whole-body').advice, /X-Content-Type-Options: nosniff/);
  });

  for (const isStopped of [true, false]) {
    test(`for the rest of a typewriter's text is ${isStopped ? 'not blamed after' : 'blamed without'} a Stop`, async () => {
      const [record] = await context.run(
        async ({ url, isStopped }) => {
          await start();
          const [show, stop] = [bubble(), document.body.appendChild(document.createElement('button'))];
          const body = await (await fetch(url, ASK)).text();
          for (const [, word] of [...body.matchAll(/"content":"(.*?)"/g)].slice(0, 20)) await sleep(30, show(word));
          if (isStopped) stop.click();
          return logged();
        },
        { url: serve(chatStream(words(100), { gap: 1 })), isStopped },
      );
      assert.deepEqual([record.visibility, findings(record).includes('not-all-shown')], ['seen', !isStopped]);
    });
  }
});
