// The shapes that real chat apps have, each with the recipe that the manual gives for it.
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from 'socket.io';
import { IMPORT_MAP, snippet } from '../support/manual.js';
import { chatStream, paced, sse, words } from '../support/streams.js';
import { assertFields, assertWithin, useBrowser } from '../support/suite.js';

const DELTAS = words(60);
const ANSWER = DELTAS.join('');
const JOB = '6f1d2c3b-7a48-4e59-9b60-1c2d3e4f5a6b';

const jsonReply = (body, headersAt) => ({ type: 'application/json', headersAt, steps: [[0, JSON.stringify(body)]] });
const nested = (event, part) => sse({ event, data: { id: 'step', delta: { content: [part] } } }, 'message');
const nestedText = DELTAS.map((text) => nested('on_message_delta', { type: 'text', text }));

describe('chat apps', () => {
  const context = useBrowser();
  const serve = (script, path) => context.server.stream(script, path).url;
  let clients;
  before(async () => (clients = `<script src="${await context.server.bundle('clients.js')}"></script>`));

  /** Runs a recipe from the manual, and then the scenario. */
  function withRecipe(recipe, scenario, argument, setUp = '') {
    const install = 'const install = (options) => (window.gauge = streamgauge.install(options));';
    return context.run(scenario, argument, { body: `${clients}<script>${install}${setUp}${recipe}</script>` });
  }

  /** Runs a module from the manual, and then one chat. Gives its record, and what the module logged, as JSON. */
  const withModule = (code) =>
    context.run(
      async (url) => {
        const printed = [];
        console.log = (...values) => printed.push(...values.map((value) => JSON.stringify(value)));
        window.gauge = (await import('streamgauge')).install();
        await gauge.ready;
        await chat(url);
        return { record: (await logged())[0], printed };
      },
      serve(chatStream(words(6), { usage: false })),
      { kit: false, body: `${IMPORT_MAP}<script type="module">${code}</script>` },
    );

  it("logs each answer's wait and findings with the README's lines", async () => {
    const { record, printed } = await withModule(snippet('README.md', 'Use it', 'js'));
    assert.deepEqual(
      [record.visibility, printed],
      ['seen', [record.perceived_ms, record.findings].map((value) => JSON.stringify(value))],
    );
  });

  it("counts tokens with the manual's tokenizer", async () => {
    const { record } = await withModule(snippet('docs/tokens.md', 'The tokenizer', 'js'));
    assertFields(record, { token_source: 'o200k_base', output_tokens: 6 });
  });

  for (const [start, stream] of [
    ['xhr', 'xhr'],
    ['fetch', 'eventsource'],
    ['fetch', 'fetch'],
  ]) {
    it(`joins a job started by ${start} with its stream over ${stream}`, async () => {
      const post = serve(jsonReply({ streamId: JOB, status: 'started' }, 150), `/c/${JOB}/chat`);
      const thought = nested('on_reasoning_delta', { type: 'think', think: 'Let me see.' });
      const last = sse({ final: true, aborted: true, responseMessage: { unfinished: true } }, 'message');
      serve({ steps: paced([thought, ...nestedText, last], { start: 50, gap: 10 }), end: 'hang' }, `/stream/${JOB}`);
      const { records, askedAt } = await context.run(
        async ({ post, transports }) => {
          await start({ keepText: true });
          const [zero, show] = [performance.now(), bubble()];
          const body = JSON.stringify({ text: 'My question', sender: 'User', model: 'asked-model' });
          const { streamId } = await new Promise((resolve) => {
            if (transports[0] === 'fetch')
              return resolve(fetch(post, { method: 'POST', body }).then((reply) => reply.json()));
            const xhr = Object.assign(new XMLHttpRequest(), { onloadend: () => resolve(JSON.parse(xhr.response)) });
            xhr.open('POST', post);
            xhr.send(body);
          });
          const askedAt = performance.now() - zero;
          const controller = new AbortController();
          const onmessage = ({ data }) => {
            const event = JSON.parse(data);
            if (event.final) return (controller.abort(), source.close?.());
            show(event.data.delta.content[0].text);
          };
          const url = `/stream/${streamId}`;
          const source = {
            xhr: () => Object.assign(new SSE(url, { method: 'GET' }), { onmessage }),
            eventsource: () => Object.assign(new EventSource(url), { onmessage }),
            fetch: () => fetchEventSource(url, { onmessage, signal: controller.signal }),
          }[transports[1]]();
          return { askedAt, records: await logged() };
        },
        { post, transports: [start, stream] },
        { body: clients },
      );
      assert.equal(records.length, 1);
      assertFields(records[0], {
        endpoint: `${context.server.origin}/c/:id/chat`,
        transport: stream,
        model: 'asked-model',
        outcome: 'aborted',
        visibility: 'seen',
        text: { prompt: 'My question', reasoning: 'Let me see.', answer: ANSWER },
      });
      assertWithin(records[0].stream_request_ms, 149, Math.min(askedAt + 100, records[0].headers_ms));
      assert.notEqual(records[0].delivery, 'buffered');
    });
  }

  it('reads padded tokens in JSON lines, asked for with FormData', async () => {
    const lines = [
      { type: 'status', status: 'started' },
      { type: 'reasoning', subtype: 'stream', token: 'Thinking.' },
      ...DELTAS.map((token) => ({ type: 'stream', token: token.padEnd(16, '\0') })),
      { type: 'finalAnswer', text: ANSWER, interrupted: false },
    ].map((line) => `${JSON.stringify(line)}\n`);
    const record = await context.run(
      async (url) => {
        await start({ keepText: true });
        const [body, show] = [new FormData(), bubble()];
        body.append('data', '{"inputs":"My question"}');
        const onLine = ({ type, token }) => type === 'stream' && show(token.replaceAll('\0', ''));
        await readLines((await fetch(url, { method: 'POST', body })).body, (line) => onLine(JSON.parse(line)));
        return (await logged())[0];
      },
      serve({ type: 'application/jsonl', steps: paced(lines, { gap: 5 }) }),
    );
    assertFields(record, {
      outcome: 'complete',
      visibility: 'seen',
      answer_chars: ANSWER.length,
      answer_words: 60,
      text: { prompt: null, reasoning: 'Thinking.', answer: ANSWER },
    });
  });

  it('keeps side requests out of the load', async () => {
    const whole = (content) => serve(jsonReply({ choices: [{ message: { content }, finish_reason: 'stop' }] }));
    const urls = {
      main: serve(chatStream(DELTAS, { gap: 10 })),
      title: serve(chatStream(words(3, 7))),
      unseen: whole('A summary'),
      shown: whole('Shown at once'),
    };
    const records = await withRecipe(
      snippet('docs/integration.md', 'Side requests', 'js'),
      async (urls) => {
        await gauge.ready;
        const titled = {
          body: JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Write a short title' }] }),
        };
        await Promise.all([
          chat(urls.main),
          chat(urls.title, titled),
          fetch(urls.unseen, ASK).then((reply) => reply.json()),
        ]);
        bubble()((await (await fetch(urls.shown, ASK)).json()).choices[0].message.content);
        return logged(4);
      },
      urls,
    );
    const of = (name) => records.find(({ endpoint }) => endpoint === urls[name]);
    assertFields(of('main'), { background: false, concurrent: 1 });
    assertFields(of('title'), { background: true, streamed: true });
    assertFields(of('unseen'), { background: true, streamed: false });
    assertFields(of('shown'), { background: false, streamed: false, visibility: 'seen', decode_tps: null });
  });

  const uiMessage = [
    { type: 'start' },
    { type: 'text-start', id: 't' },
    ...DELTAS.map((delta) => ({ type: 'text-delta', id: 't', delta })),
    { type: 'text-end', id: 't' },
    { type: 'finish' },
    '[DONE]',
  ].map((event) => sse(event));

  it("takes the model and the prompt from the app's own fields", async () => {
    serve({ steps: paced(uiMessage, { gap: 5 }) }, '/api/chat');
    const record = await withRecipe(snippet('docs/integration.md', 'Your own field names', 'js'), async () => {
      await gauge.ready;
      const prepareSendMessagesRequest = ({ messages }) => ({
        body: { message: messages.at(-1), selectedChatModel: 'chosen' },
      });
      const messages = [{ role: 'user', parts: [{ type: 'text', text: 'abc' }] }];
      const show = bubble();
      for await (const { delta } of await new DefaultChatTransport({ prepareSendMessagesRequest }).sendMessages({
        messages,
      }))
        show(delta);
      return (await logged())[0];
    });
    assert.match(record.prompt_hash, /^[0-9a-f]{64}$/);
    assertFields(record, { format: 'ai-sdk', model: 'chosen', visibility: 'seen' });
  });

  it('gives a replay no first text, rate or buffering', async () => {
    serve({ steps: [[0, uiMessage.slice(0, 45).join('')], ...paced(uiMessage.slice(45))] }, `/api/chat/${JOB}/stream`);
    const sync = sse({
      sync: true,
      resumeState: { aggregatedContent: [{ type: 'text', text: DELTAS.slice(0, 45).join('') }] },
    });
    const announced = serve({ steps: paced([sync, ...nestedText.slice(45), sse({ final: true })]) });
    const records = await withRecipe(
      snippet('docs/integration.md', 'Replays', 'js'),
      async ({ chatId, announced }) => {
        await gauge.ready;
        const show = bubble();
        for await (const { delta } of await new DefaultChatTransport().reconnectToStream({ chatId })) show(delta);
        await (await fetch(announced)).text();
        return logged(2);
      },
      { chatId: JOB, announced },
    );
    for (const record of records) {
      assertFields(record, { resumed: true, answer_chars: ANSWER.length, delivery: 'unknown', findings: [] });
      assertFields(record, {
        first_token_ms: null,
        first_answer_ms: null,
        first_visible_ms: null,
        decode_tps: null,
        e2e_tps: null,
      });
    }
  });

  it('measures two answers at once over one socket, as deltas and as the text so far', async (test) => {
    const answers = { deltas: words(30, 5), soFar: words(30, 11) };
    const sockets = new Server(context.server.httpServer, { transports: ['websocket'] }).on('connection', (socket) =>
      socket.on('ask', async ({ id }) => {
        for (const [index, delta] of answers[id].entries()) {
          await sleep(15);
          socket.emit(
            'answer',
            id === 'deltas' ? { id, delta } : { id, soFar: answers[id].slice(0, index + 1).join('') },
          );
        }
        socket.emit('answer', { id, done: true, usage: { output: 30 } });
      }),
    );
    test.after(() => sockets.disconnectSockets(true));
    const records = await withRecipe(
      snippet('docs/integration.md', 'A shared socket', 'js'),
      async () => {
        await gauge.ready;
        socket.on('answer', ({ id, delta = '', soFar }) => {
          const node =
            document.getElementById(id) ??
            document.body.appendChild(Object.assign(document.createElement('p'), { id }));
          node.textContent = soFar ?? node.textContent + delta;
        });
        for (const id of ['deltas', 'soFar']) ask(id, id, 'My question');
        return logged(2);
      },
      null,
      "const socket = io({ transports: ['websocket'] });",
    );
    for (const record of records) {
      const answer_chars = answers[record.model].join('').length;
      assertFields(record, {
        transport: 'manual',
        endpoint: 'socket',
        outcome: 'complete',
        concurrent: 2,
        answer_chars,
      });
      assertFields(record, {
        visibility: 'seen',
        output_tokens: 30,
        status: null,
        headers_ms: null,
        first_byte_ms: null,
      });
      assert.equal(record.timeline.visible.at(-1)[1], answer_chars);
    }
  });

  it('reads patches with a decoder that keeps state', async () => {
    const patches = [
      { p: '', o: 'add', v: { message: { content: { parts: [''] } } } },
      ...DELTAS.map((v, index) => (index ? { v } : { p: '/message/content/parts/0', o: 'append', v })),
      { p: '/message/status', o: 'replace', v: 'finishing' },
      { v: 'finished' },
    ];
    const url = serve(
      {
        steps: paced([sse('"v1"', 'delta_encoding'), ...patches.map((patch) => sse(patch, 'delta')), sse('[DONE]')], {
          gap: 3,
        }),
      },
      '/conversation',
    );
    const record = await withRecipe(
      snippet('docs/integration.md', 'Your own format', 'js'),
      async ({ url, answer }) => {
        await gauge.ready;
        await (await fetch(url, { method: 'POST' })).text();
        bubble()(answer);
        return (await logged())[0];
      },
      { url, answer: ANSWER },
    );
    assertFields(record, { format: 'custom', outcome: 'complete', answer_chars: ANSWER.length, visibility: 'seen' });
  });

  it('tracks a stream of strings, and hands on the same ones', async () => {
    const { got, record } = await context.run(async (deltas) => {
      await start();
      const pull = async (controller) =>
        deltas.length ? controller.enqueue(await sleep(5).then(() => deltas.shift())) : controller.close();
      const [got, show] = [[], bubble()];
      for await (const text of gauge.track(new ReadableStream({ pull }), { model: 'on-device' })) {
        got.push(text);
        show(text);
      }
      return { got, record: (await logged())[0] };
    }, DELTAS);
    assert.deepEqual(got, DELTAS);
    assertFields(record, {
      transport: 'stream',
      format: 'text',
      model: 'on-device',
      visibility: 'seen',
      answer_words: 60,
    });
  });

  it('says with debug why there is no record or no screen time, and which option cures it', async () => {
    const urls = [
      serve(jsonReply({})),
      serve({ steps: [[0, sse({ odd: 1 })]] }),
      serve(chatStream(words(3))),
      serve({}, '/ignored'),
    ];
    const run = (debug) =>
      context.run(
        async ({ urls, debug }) => {
          await start({ debug, ignore: '/ignored' });
          for (const url of urls) await (await fetch(`${url}?key=secret`, { method: 'POST' })).text();
          await logged();
          return said.info;
        },
        { urls, debug },
      );
    const [lines, quiet] = [await run(true), await run(false)];
    for (const [index, cure] of [/`match`/, /`decoder`/, /not found on screen.*answerRoot/, /`ignore`/].entries()) {
      assert.match(
        lines.find((line) => line.includes(`POST ${urls[index]} `)),
        cure,
      );
    }
    assert.doesNotMatch(lines.join(), /secret/);
    assert.deepEqual(quiet, []);
  });
});
