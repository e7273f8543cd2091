// The app cannot tell that the kit is there: each scenario runs without it and with it.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { bothWays } from '../support/both-ways.js';
import { ENGINES } from '../support/browser.js';
import { CHAT_ENDING, chatEvent, chatStream, paced, words } from '../support/streams.js';
import { assertFields, useBrowser } from '../support/suite.js';

const SHORT = chatStream(words(3), { start: 10, gap: 10 });
const BODY = SHORT.steps.map(([, data]) => data).join('');
// Reasoning, since an answer that no page shows would keep each record waiting for the screen.
const THOUGHT = chatEvent({ reasoning: 'Let me think. '.repeat(50) });
const UNENDING = { steps: [[0, THOUGHT]], end: 'hang' };
const GENERATING = { steps: paced(Array(600).fill(THOUGHT), { gap: 50 }) };
const ENDED = {
  steps: [
    [0, THOUGHT],
    [20, CHAT_ENDING],
  ],
};
const ENDED_BODY = THOUGHT + CHAT_ENDING;

const STOPS = {
  'reader.cancel': async (url) => {
    const reader = (await fetch(url, ASK)).body.getReader();
    await reader.read();
    return [await reader.cancel('enough'), await reader.read()].map(JSON.stringify);
  },
  'body.cancel': async (url) => String(await (await fetch(url, ASK)).body.cancel()),
  'leaving for await': async (url) => {
    const { body } = await fetch(url, ASK);
    if (!body[Symbol.asyncIterator]) return body.cancel().then(() => 'this engine has no async iteration');
    for await (const chunk of body) if (chunk.length) break;
    return body.locked;
  },
  'cancelling behind pipeThrough': async (url) => {
    const reader = (await fetch(url, ASK)).body.pipeThrough(new TextDecoderStream()).getReader();
    await reader.read();
    return String(await reader.cancel());
  },
  'cancelling a response and its clone': async (url) => {
    const response = await fetch(url, ASK);
    return (await Promise.all([response.clone(), response].map(({ body }) => body.cancel()))).length;
  },
  aborting: async (url) => {
    const controller = new AbortController();
    const reader = (await fetch(url, { ...ASK, signal: controller.signal })).body.getReader();
    await reader.read();
    controller.abort();
    return reader.read().then(JSON.stringify, (error) => error.name);
  },
};

for (const engine of ENGINES) {
  describe(`fetch in ${engine}`, () => {
    const context = useBrowser(engine);
    const serve = (script) => context.server.stream(script).url;

    for (const [name, scenario] of Object.entries(STOPS)) {
      it(`lets the server see the app stop by ${name}`, async () => {
        const { url, log: requests } = context.server.stream(GENERATING);
        // The page stays until the server has seen the close, so that closing the page cannot be what it saw.
        const closed = context.server.route(async (_, response) =>
          response.end(String(await requests.at(-1).closedEarly)),
        );
        const watched = `async ([url, closed]) =>
          [await (${scenario})(url), await Promise.race([fetch(closed).then((reply) => reply.text()), sleep(10_000)])]`;
        const { result, log } = await bothWays(context, watched, [url, closed]);
        assert.equal(result[1], 'true');
        assertFields(log[0], { outcome: 'aborted', error: null });
      });
    }

    it('calls a stop after the ending complete', async () => {
      const scenario = async (url) => {
        const reader = (await fetch(url, ASK)).body.pipeThrough(new TextDecoderStream()).getReader();
        while (!(await reader.read()).value.includes('[DONE]'));
        await reader.cancel();
      };
      const { log } = await bothWays(context, scenario, serve({ ...ENDED, end: 'hang' }));
      assert.equal(log[0].outcome, 'complete');
    });

    it('keeps what a redirected response and its clones say of themselves', async () => {
      const target = serve({ ...ENDED, status: 201, statusText: 'Made Fresh', headers: { 'x-own': 'yes' } });
      const url = context.server.route((_, response) => response.writeHead(307, { location: target }).end());
      const scenario = async (url) => {
        const original = await fetch(url, ASK);
        const describe = async (response) => {
          const { url, type, redirected, status, statusText, ok, headers } = response;
          const setting = await (async () => headers.set('x-own', 'no'))().catch((error) => error.name);
          const kind = [response instanceof Response, String(response), Object.keys(response), response.bodyUsed];
          const { size, type: blobType } = await response.blob();
          return {
            url,
            type,
            redirected,
            status,
            statusText,
            ok,
            setting,
            kind,
            size,
            blobType,
            own: headers.get('x-own'),
          };
        };
        return Promise.all([original.clone().clone(), original.clone(), original].map(describe));
      };
      const { result } = await bothWays(context, scenario, url);
      assertFields(result[0], { url: target, redirected: true, statusText: 'Made Fresh', setting: 'TypeError' });
    });

    it('leaves responses without a body, or with an odd status, as they are', async () => {
      const urls = [204, 205, 304].map((status) => serve({ status }));
      const scenario = async ({ urls, plain, odd }) => {
        const responses = await Promise.all([
          ...urls.map((url) => fetch(url, ASK)),
          fetch(plain, { method: 'HEAD' }),
          fetch(plain.replace('127.0.0.1', 'localhost'), { ...ASK, mode: 'no-cors' }),
          fetch(odd, { method: 'POST' }),
        ]);
        return Promise.all(responses.map(async (reply) => [reply.status, reply.type, !reply.body, await reply.text()]));
      };
      const { result } = await bothWays(
        context,
        scenario,
        { urls, plain: serve(ENDED), odd: serve({ ...ENDED, status: 799 }) },
        { records: 0 },
      );
      assert.deepEqual(
        result.map(([status]) => status),
        [204, 205, 304, 200, 0, 799],
      );
    });

    it('serves a BYOB reader wherever the browser does', async () => {
      const scenario = async (url) => {
        const { body } = await fetch(url, ASK);
        let reader;
        try {
          reader = body.getReader({ mode: 'byob' });
        } catch (error) {
          return [error.name, await new Response(body).text()];
        }
        let text = '';
        for (;;) {
          const { done, value } = await reader.read(new Uint8Array(7));
          if (done) return ['read', text];
          text += new TextDecoder().decode(value);
        }
      };
      assert.equal((await bothWays(context, scenario, serve(ENDED))).result[1], ENDED_BODY);
    });

    it('passes native checks: cache.put, compileStreaming and prototype methods', async () => {
      const wasm = serve({ type: 'application/wasm', steps: [[0, Buffer.from([0, 97, 115, 109, 1, 0, 0, 0])]] });
      const scenario = async ({ url, wasm }) => {
        const cache = await caches.open('test');
        await cache.put('/kept', await fetch(url, ASK));
        const module = await WebAssembly.compileStreaming(fetch(wasm, ASK));
        const text = await Response.prototype.text.call(await fetch(url, ASK));
        return [await (await cache.match('/kept')).text(), module instanceof WebAssembly.Module, text];
      };
      const { result } = await bothWays(context, scenario, { url: serve(ENDED), wasm }, { records: 2 });
      assert.deepEqual(result, [ENDED_BODY, true, ENDED_BODY]);
    });

    it('hands an inner wrapper the very arguments, unread', async () => {
      const body =
        '<script>const native = fetch; fetch = function (...args) { window.got = args; return window.hold ?? native(...args); };</script>';
      const scenario = async (url) => {
        const calls = [
          [url, { ...ASK, unknown: 1 }],
          [new URL(url), ASK],
          [new Request(url, ASK)],
          [url, { method: 'POST', body: new FormData() }],
          [url, { method: 'POST', body: new ReadableStream(), duplex: 'half' }],
        ];
        window.hold = Promise.resolve(new Response(null, { status: 204 }));
        const seen = [];
        for (const args of calls) {
          await fetch(...args);
          const same = got.length === args.length && got.every((argument, index) => argument === args[index]);
          seen.push(same && !args[0].bodyUsed && !args[1]?.body.locked);
        }
        return seen;
      };
      const { result } = await bothWays(context, scenario, serve(ENDED), { body, records: 0 });
      assert.deepEqual(result, Array(5).fill(true));
    });

    it('does not detach the buffer of a stream that an inner wrapper made', async () => {
      const body = `<script>fetch = async () => {
        const bytes = new TextEncoder().encode(${JSON.stringify(ENDED_BODY)});
        const parts = [bytes.subarray(0, 9), new Uint8Array(), bytes.subarray(9)];
        const pull = (controller) => (parts.length ? controller.enqueue(parts.shift()) : controller.close());
        return new Response(new ReadableStream({ pull }), { headers: { 'content-type': 'text/event-stream' } });
      };</script>`;
      const { result } = await bothWays(context, async () => (await fetch('/mock', ASK)).text(), null, { body });
      assert.equal(result, ENDED_BODY);
    });

    it('refuses bad arguments as the browser does', async () => {
      const scenario = () =>
        Promise.all(
          [[], ['http://['], [null, 5], ['/x', { method: 'GET', body: 'x' }]].map((args) =>
            fetch(...args).catch(String),
          ),
        );
      await bothWays(context, scenario, null, { records: 0 });
    });

    for (const method of ['read', 'text']) {
      it(`fails ${method}() with the same error on an abort with a reason, and on a reset`, async () => {
        const scenario = async ({ hanging, reset, method, worded }) => {
          const consume = (response) => (method === 'text' ? response.text() : readLines(response.body, () => {}));
          const [controller, reason] = [new AbortController(), new RangeError('mine')];
          const aborted = consume(await fetch(hanging, { ...ASK, signal: controller.signal }));
          await sleep(50);
          controller.abort(reason);
          const describe = (error) => [error === reason, error.name, worded && error.message];
          return [await aborted.catch(describe), await consume(await fetch(reset, ASK)).catch(describe)];
        };
        const urls = { hanging: serve(UNENDING), reset: serve({ ...UNENDING, end: 'reset' }) };
        // Firefox words a reset one way for a reader and another for text(); the kit has only the reader's.
        const worded = engine !== 'firefox' || method === 'read';
        const { log } = await bothWays(context, scenario, { ...urls, method, worded }, { records: 2 });
        assert.equal(log[0].outcome, 'aborted');
        assert.equal(log[1].outcome, 'truncated');
      });
    }

    it('neither adds nor hides an unhandled rejection', async () => {
      const scenario = async ({ refused, reset }) => {
        fetch(refused, ASK);
        await fetch(refused, ASK).catch(() => {});
        await fetch(reset, ASK);
        await sleep(400);
      };
      const urls = { refused: serve({ end: 'refuse' }), reset: serve({ ...UNENDING, end: 'reset' }) };
      // In a script of the page's own, since rejections of code that a driver evaluates are muted.
      const body = `<script>const scenario = ${scenario};</script>`;
      const { escaped } = await bothWays(context, '(urls) => scenario(urls)', urls, { records: 3, body });
      assert.deepEqual(escaped, ['rejection: TypeError']);
    });

    it('fails the next read on an abort after the network has ended', async () => {
      const scenario = async (url) => {
        const controller = new AbortController();
        const { body } = await fetch(url, { ...ASK, signal: controller.signal });
        await (window.gauge ? logged() : sleep(400));
        controller.abort();
        return body
          .getReader()
          .read()
          .then(
            () => 'read',
            (error) => error.name,
          );
      };
      const { result } = await bothWays(context, scenario, serve(ENDED));
      if (engine === 'chromium') assert.equal(result, 'AbortError');
    });

    it('gives a slow app what arrived before a reset, and then the same error', async () => {
      const scenario = async ({ url, kit }) => {
        if (kit) await start();
        const { body } = await fetch(url, ASK);
        await (kit ? logged() : sleep(600));
        const lines = [];
        return [
          (await readLines(body, (line) => lines.push(line)).catch((error) => error.name)) ?? 'closed',
          lines.length,
        ];
      };
      const url = serve({ ...UNENDING, end: 'reset' });
      // Without the kit, Firefox hands such data on and Chromium drops it.
      const [ending] = await context.run(scenario, { url, kit: false });
      assert.deepEqual(await context.run(scenario, { url, kit: true }), [ending, 1]);
    });

    it('gives every other request the very response that the browser made', async () => {
      const body =
        '<script>const native = fetch; fetch = async (...args) => (window.made = await native(...args));</script>';
      const json = { type: 'application/json', headers: { 'content-length': 13 }, steps: [[0, '{"id":"abcd"}']] };
      const scenario = async (url) => {
        const same = [];
        for (const init of [undefined, { method: 'POST', body: '{}' }, ASK]) {
          const response = await fetch(url, init);
          same.push(response === made && Object.getOwnPropertyNames(response).length === 0, await response.json());
        }
        return same;
      };
      const { result } = await bothWays(context, scenario, serve(json), { body, records: 0 });
      assert.deepEqual(
        result,
        Array(3)
          .fill([true, { id: 'abcd' }])
          .flat(),
      );
    });

    it('makes one record when installed twice, or wrapped again', async () => {
      const result = await context.run(async (url) => {
        const native = fetch;
        const first = await start();
        const second = streamgauge.install();
        const late = async (...args) => (await sleep(1), fetch(...args));
        const remade = (...args) =>
          late(...args).then((reply) => new Response(reply.body.pipeThrough(new TransformStream()), reply));
        for (const send of [fetch, ...[native, fetch, late, remade].map(gauge.wrap)]) await chat(url, {}, send);
        await gauge
          .wrap(late)('/nowhere', { ...ASK, signal: AbortSignal.abort() })
          .catch(() => {});
        await logged(6);
        await sleep(200);
        gauge.uninstall();
        return [first === second, gauge.records().length, fetch === native];
      }, serve(SHORT));
      assert.deepEqual(result, [true, 6, true]);
    });

    for (const wrapper of ['sentry', 'open-telemetry']) {
      it(`works over and under ${wrapper}, which survives uninstalling`, async () => {
        const body = `<script src="${await context.server.bundle(`${wrapper}.js`)}"></script>`;
        const scenario = async ({ url, over }) => {
          if (!over) await start();
          const seen = startWrapper();
          if (over) await start();
          await chat(url);
          const [{ outcome }] = await logged();
          gauge.uninstall();
          const text = await (await fetch(url, ASK)).text();
          await until(() => seen.length >= 2);
          return [outcome, gauge.records().length, seen.length, text, escaped];
        };
        for (const over of [true, false]) {
          const result = await context.run(scenario, { url: serve(SHORT), over }, { body });
          assert.deepEqual(result, ['complete', 1, 2, BODY, []]);
        }
      });
    }
  });
}
