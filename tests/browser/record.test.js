// One right record per request, and the options and methods that shape the log.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, it } from 'node:test';
import { CHAT_ENDING, chatEvent, chatStream, paced, sse, words } from '../support/streams.js';
import { assertFields, assertWithin, useBrowser } from '../support/suite.js';

const DELTAS = words(40);
const STEADY = chatStream(DELTAS, { start: 150, gap: 15 });
const SHORT = chatStream(words(4), { start: 10, gap: 10 });
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const json = (status, body) => ({ status, type: 'application/json', steps: [[0, JSON.stringify(body)]] });

describe('the record', () => {
  const context = useBrowser();
  const serve = (script, path) => context.server.stream(script, path).url;
  const recordOf = (url, options, init) =>
    context.run(
      async ({ url, options, init }) => {
        await start(options);
        await chat(url, init).catch(() => {});
        return (await logged())[0];
      },
      { url, options, init },
    );

  it('agrees with what the app itself saw of a steady stream', async () => {
    const url = serve(STEADY, '/c/3f2b8c1e-9d4a-4e7b-a1c5-0f6e2d8b7a90/chat');
    const { record, reply, before } = await context.run(async (url) => {
      await start({ labels: { build: 'a1' } });
      return { before: Date.now(), reply: await chat(`${url}?key=1`), record: (await logged())[0] };
    }, url);
    assertFields(record, {
      schema: 1,
      endpoint: `${context.server.origin}/c/:id/chat`,
      request_id: 'chatcmpl-1',
      transport: 'fetch',
      format: 'openai-chat',
      model: 'test-model',
      salt_source: 'random',
      streamed: true,
      status: 200,
      outcome: 'complete',
      finish_reason: 'stop',
      labels: { build: 'a1' },
      concurrent: 1,
      input_delay_ms: null,
      visibility: 'seen',
      output_tokens: 40,
      token_source: 'usage',
      answer_chars: reply.text.length,
      answer_words: 40,
      text: undefined,
    });
    const order = ['headers', 'first_byte', 'first_answer', 'first_visible', 'first_sentence', 'last_visible'];
    const moments = order.map((name) => record[`${name}_ms`]);
    assert.deepEqual(
      moments,
      moments.filter(Number.isFinite).sort((a, b) => a - b),
    );
    // The kit reads each chunk after the server wrote it and before the app has it.
    assertWithin(record.first_answer_ms, 149, reply.deltasAt[0] + 0.2, 'first_answer_ms');
    assertWithin(record.last_answer_ms, 149 + 39 * 15, reply.deltasAt.at(-1) + 0.2, 'last_answer_ms');
    const tokensAfterFirstRead = 40 * (1 - record.timeline.arrival[0][1] / record.answer_chars);
    const rate = (1000 * tokensAfterFirstRead) / (record.last_answer_ms - record.first_answer_ms);
    assertWithin(record.decode_tps, rate - 0.1, rate + 0.1, 'decode_tps');
    assertWithin(Date.parse(record.started_at), before - 2, before + reply.deltasAt[0], 'started_at');
  });

  it('keeps the bytes and the moment of each chunk that comes between two frames', async () => {
    // The crowd is more than the kit holds back for one frame.
    const [lead, crowd] = [words(30), words(800, 5).map((word) => `${word} é語`)];
    const { record, sent } = await context.run(
      async (groups) => {
        await start({ keepText: true });
        let source;
        const reader = gauge
          .track(new ReadableStream({ type: 'bytes', start: (given) => void (source = given) }))
          .getReader();
        const [show, sent] = [bubble(), []];
        for (const group of groups) {
          await sleep(20);
          for (const [event, text] of group) {
            const before = performance.now();
            source.enqueue(new TextEncoder().encode(event));
            await reader.read();
            sent.push([before, performance.now()]);
            show(text);
          }
        }
        // A chunk that was timed when it is decoded would be late by this much.
        for (const end = performance.now() + 50; performance.now() < end;);
        await sleep(20);
        source.close();
        return { record: (await logged())[0], sent };
      },
      [...lead.map((text) => [text]), crowd].map((group) => group.map((content) => [chatEvent({ content }), content])),
    );
    assert.equal(record.text.answer, [...lead, ...crowd].join(''));
    assert.deepEqual([record.visibility, record.timeline.visible.at(-1)[1]], ['seen', record.answer_chars]);
    const [first, last] = [sent[0], sent.at(-1)];
    assertWithin(record.last_answer_ms - record.first_answer_ms, last[0] - first[1] - 0.3, last[1] - first[0] + 0.3);
  });

  it('times the network, not an app that reads slowly', async () => {
    const { record, readFrom } = await context.run(async (url) => {
      await start();
      const zero = performance.now();
      const response = await fetch(url, ASK);
      const [record] = await logged();
      const readFrom = performance.now() - zero;
      await response.text();
      return { record, readFrom };
    }, serve(SHORT));
    assertWithin(record.last_answer_ms, 0, readFrom);
    assertFields(record, { visibility: 'not-found', first_visible_ms: null, render: null });
  });

  const partial = [[0, chatEvent({ content: 'Part of it' })]];
  for (const [name, script, expected] of [
    [
      'an HTTP error',
      json(429, { error: { message: 'Slow down', code: 'rate_limit_exceeded' } }),
      { status: 429, outcome: 'error', error: 'HTTP 429 (rate_limit_exceeded)', background: false },
    ],
    [
      'an error page',
      { status: 502, type: 'text/plain', steps: [[0, 'Bad gateway']] },
      { error: 'HTTP 502', answer_chars: 0, format: null },
    ],
    [
      'an error inside a 200',
      { steps: [...partial, [20, sse({ error: { message: 'Overloaded' } })]] },
      { status: 200, outcome: 'error', error: 'The stream reported an error', answer_chars: 10 },
    ],
    [
      'an error as the whole body of a 200',
      json(200, { error: 'No such model' }),
      { outcome: 'error', error: 'The stream reported an error' },
    ],
    ['a stream that closes early', { steps: partial }, { outcome: 'truncated', error: null, answer_chars: 10 }],
    ['a stream that closes empty', { steps: [] }, { outcome: 'truncated', first_byte_ms: null, output_tokens: null }],
    ['a reset', { steps: partial, end: 'reset' }, { outcome: 'truncated', error: 'The connection broke' }],
    [
      'no response',
      { end: 'refuse' },
      { status: null, outcome: 'error', error: 'The request got no response', headers_ms: null, model: 'asked-model' },
    ],
  ]) {
    it(`is made for ${name}`, async () => assertFields(await recordOf(serve(script)), expected));
  }

  it('is made for an abort before any response, and calls a time limit a failure', async () => {
    const [stopped, timedOut] = await context.run(
      async (url) => {
        await start();
        const controller = new AbortController();
        setTimeout(() => controller.abort(), 30);
        await chat(url, { signal: controller.signal }).catch(() => {});
        await logged();
        await chat(url, { signal: AbortSignal.timeout(150) }).catch(() => {});
        return logged(2);
      },
      serve({ headersAt: 5000 }),
    );
    assertFields(stopped, { outcome: 'aborted', status: null, error: null, visibility: 'no-answer' });
    assertFields(timedOut, { outcome: 'error', status: null, error: 'The request timed out' });
  });

  it("is made for a chat route's refusal of a Request, whose body is never read", async () => {
    const urls = ['/api/likes', '/api/chat'].map((path) => serve(json(429, { error: 'Slow down' }), path));
    const records = await context.run(async (urls) => {
      await start();
      for (const url of urls) await (await fetch(new Request(url, ASK))).json();
      return logged();
    }, urls);
    assert.deepEqual(
      records.map(({ endpoint, outcome, error }) => [endpoint, outcome, error]),
      [[urls[1], 'error', 'HTTP 429']],
    );
  });

  it('holds no header, query, prompt, answer or echoed key unless asked', async () => {
    const echo = json(401, {
      error: { message: 'Refused headersecret, querysecret and sk-abc123 for "A private question"' },
    });
    const { exports, records } = await context.run(
      async (urls) => {
        await start();
        for (const url of urls)
          await chat(`${url}?key=querysecret`, { headers: { authorization: 'Bearer headersecret' } });
        return { records: await logged(2), exports: gauge.export('jsonl') + gauge.export('csv') };
      },
      [serve(SHORT), serve(echo)],
    );
    assert.doesNotMatch(exports, new RegExp(`secret|sk-abc|private|${words(2).join('')}`));
    assert.equal(records.find(({ error }) => error).error, 'HTTP 401');
  });

  it("holds neither an XHR's key nor a prompt that the kit could not read", async () => {
    const echo = (message) => serve(json(400, { error: { message } }));
    const errors = await context.run(async (urls) => {
      await start({ match: urls });
      const [xhr, form] = [new XMLHttpRequest(), new FormData()];
      xhr.open('POST', urls[0]);
      xhr.setRequestHeader('X-Api-Key', 'headersecret');
      xhr.send(ASK.body);
      await logged();
      form.append('ask', 'A private question');
      await fetch(urls[1], { method: 'POST', body: form });
      await logged(2);
      await fetch(urls[2], { method: 'POST', body: JSON.stringify({ ask: 'Another private question' }) });
      return (await logged(3)).map(({ error }) => error);
    }, ['Refused headersecret', "'ask' is 'A private question'", 'Bad: Another private question'].map(echo));
    assert.deepEqual(errors, ['HTTP 400', 'HTTP 400', 'HTTP 400']);
  });

  it('takes keepText, salt and timeline', async () => {
    const steps = [
      [0, chatEvent({ reasoning: 'Hm.' })],
      [10, chatEvent({ content: 'Yes indeed' }) + CHAT_ENDING],
    ];
    assertFields(await recordOf(serve({ steps }), { keepText: true, salt: 'pepper', timeline: false }), {
      text: { prompt: 'A private question', reasoning: 'Hm.', answer: 'Yes indeed' },
      prompt_hash: sha256('pepperA private question'),
      salt_source: 'app',
      timeline: { arrival: [], visible: [] },
    });
  });

  it("has a hash that is the same within one page's life, and cannot be guessed", async () => {
    const load = () =>
      context.run(async (url) => {
        await start();
        for (let asked = 0; asked < 2; asked++) await chat(url);
        return (await logged(2)).map(({ prompt_hash }) => prompt_hash);
      }, serve(SHORT));
    const [[first, second], [reloaded]] = [await load(), await load()];
    assert.equal(first, second);
    assert.equal(new Set([first, reloaded, sha256('A private question')]).size, 3);
  });

  it("has the page's route words, or the app's name for the route when the request left", async () => {
    const pageOf = (isNamed) =>
      context.run(
        async ({ url, isNamed }) => {
          history.pushState(null, '', '/u/ada.lovelace/chat/a-private-question');
          let name = '/u/:user/chat/:title';
          await start(isNamed ? { page: () => name } : {});
          const reply = chat(url);
          name = '/elsewhere';
          await reply;
          return (await logged())[0].page;
        },
        { url: serve(SHORT), isNamed },
      );
    assert.deepEqual([await pageOf(false), await pageOf(true)], ['/u/:id/chat/:id', '/u/:user/chat/:title']);
  });

  it('logs what match names and what is a model stream, and nothing else', async () => {
    const text = { type: 'text/plain', steps: paced(['Plain words ', 'in pieces']) };
    // In one read, so short a text is an acknowledgement. So its second piece waits until the page has the first.
    let posted;
    const urls = {
      matched: serve(text, '/matched'),
      posted: context.server.route(
        (_, response) => (posted = response.writeHead(200, { 'content-type': 'text/plain' })).write('Plain words '),
        '/posted',
      ),
      release: context.server.route((_, response) => (posted.end('in pieces'), response.end())),
      fetched: serve(text, '/fetched'),
      ignored: serve(SHORT, '/ignored'),
      declined: serve(SHORT, '/declined'),
      notices: serve({ steps: paced(Array(40).fill(sse({ unread: 3 })), { gap: 0 }) }, '/notices'),
      acknowledged: serve({ type: 'text/plain', steps: [[0, 'Your changes have been saved.']] }, '/acknowledged'),
      failed: serve(json(500, { error: 'No' }), '/failed'),
    };
    const paths = await context.run(async (urls) => {
      await start({
        match: /matched/g,
        ignore: ['/ignored', (url) => !url],
        describe: ({ url }) => !url.endsWith('declined') && undefined,
      });
      const post = { method: 'POST', body: '{}' };
      const calls = [
        [urls.notices, post],
        [urls.acknowledged, post],
        [urls.failed, post],
        [urls.fetched],
        [urls.ignored, ASK],
        [urls.declined, ASK],
      ];
      for (const call of [...calls, [urls.matched], [urls.matched]]) await (await fetch(...call)).text();
      await (await fetch(urls.posted, post)).body.getReader().read();
      await fetch(urls.release);
      return (await logged(3)).map(({ endpoint, format }) => [new URL(endpoint).pathname, format]);
    }, urls);
    assert.deepEqual(paths, [
      ['/matched', 'text'],
      ['/matched', 'text'],
      ['/posted', 'text'],
    ]);
  });

  it('keeps the newest maxRecords, exports them, and clears', async () => {
    const result = await context.run(async () => {
      await start({ maxRecords: 2 });
      const heard = [];
      const unsubscribe = gauge.onRecord(({ model }) => heard.push(model) === 3 && unsubscribe());
      for (const model of ['a', 'b', 'c', '=1+1']) gauge.begin({ model }).end();
      await until(() => gauge.records().at(-1)?.model === '=1+1');
      gauge.records()[0].model = 'changed by the app';
      const [records, jsonl, csv] = [gauge.records(), gauge.export('jsonl'), gauge.export('csv')];
      gauge.clear();
      const refusal = await (async () => gauge.export('xml'))().catch(String);
      return { heard, records, jsonl, csv, refusal, left: [gauge.records(), gauge.export('jsonl')] };
    });
    assertFields(result, { heard: ['a', 'b', 'c'], left: [[], ''] });
    assert.deepEqual(
      result.records.map(({ model }) => model),
      ['c', '=1+1'],
    );
    assert.deepEqual(
      result.jsonl
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
      result.records,
    );
    assert.equal(result.csv.trimEnd().split('\n').length, 3);
    assert.match(result.csv, /'=1\+1/);
    assert.match(result.refusal, /'jsonl' or 'csv', not 'xml'/);
  });

  it('reports progress at most once a frame, with nothing that is not known yet', async () => {
    const { calls, record } = await context.run(
      async (url) => {
        await start();
        const calls = [];
        gauge.onProgress((soFar) => calls.push({ frame: document.timeline.currentTime, ...soFar }));
        await chat(url);
        return { record: (await logged())[0], calls };
      },
      serve(chatStream(words(200), { gap: 3 })),
    );
    assert.equal(new Set(calls.map(({ frame }) => frame)).size, calls.length);
    assert.ok(calls.every((call) => call.id === record.id && !('outcome' in call) && !('end_ms' in call)));
    assert.ok(calls.some((call) => call.answer_chars > 0 && call.answer_chars < record.answer_chars));
    assert.equal(calls.at(-1).first_visible_ms, record.first_visible_ms);
  });

  it('gives 50 streams at once 50 right records', async () => {
    // Six connections a host is the limit of HTTP/1.1, so the streams are made in the page.
    const { records, texts } = await context.run(
      async (answers) => {
        await start({ keepText: true });
        document.body.style.cssText = 'font-size: 8px; columns: 4';
        const send = async (_, { body }) => {
          const events = answers[JSON.parse(body).model];
          const pull = async (controller) =>
            events.length
              ? controller.enqueue(await sleep(20).then(() => new TextEncoder().encode(events.shift())))
              : controller.close();
          return new Response(new ReadableStream({ pull }));
        };
        const ask = (_, model) => chat('/mock', { body: JSON.stringify({ model, messages: [] }) }, gauge.wrap(send));
        const replies = await Promise.all(answers.map(ask));
        return { texts: replies.map(({ text }) => text), records: await logged(50) };
      },
      Array.from({ length: 50 }, (_, seed) => chatStream(words(15, 1000 + seed * 77)).steps.map(([, data]) => data)),
    );
    assert.deepEqual(records.map(({ text }) => text.answer).sort(), texts.sort());
    for (const record of records)
      assertFields(record, { outcome: 'complete', concurrent: 50, visibility: 'seen', output_tokens: 15 });
  });

  it('counts input_delay_ms from the click, and not for the request after that answer', async () => {
    const { records, waited } = await context.run(async (url) => {
      await start();
      const click = new MouseEvent('click', { bubbles: true });
      document.body.dispatchEvent(click);
      await sleep(120);
      const waited = performance.now() - click.timeStamp;
      await chat(url);
      await chat(url);
      return { waited, records: (await logged(2)).sort((a, b) => a.started_at.localeCompare(b.started_at)) };
    }, serve(SHORT));
    assertWithin(records[0].input_delay_ms, waited - 0.2, waited + 100);
    assert.equal(records[1].input_delay_ms, null);
  });

  it('runs nothing while no request is open', async () => {
    const body = `<script>
      window.scheduled = 0;
      for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame']) {
        const native = window[name];
        window[name] = (...args) => (scheduled++, native(...args));
      }
    </script>`;
    const calls = await context.run(
      async (url) => {
        await start();
        await chat(url);
        await logged();
        await sleep(100);
        window.scheduled = -10;
        for (let index = 0; index < 10; index++) await sleep(30).then(() => bubble()('Something else'));
        return scheduled;
      },
      serve(SHORT),
      { body },
    );
    assert.equal(calls, 0);
  });
});
