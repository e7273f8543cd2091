// Whatever goes wrong in the kit, the app gets every byte, and the developer one warning for what was lost.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { ROOT } from '../support/server.js';
import { CHAT_ENDING, chatEvent, chatStream, words } from '../support/streams.js';
import { APP, assertFields, assertWithin, useBrowser } from '../support/suite.js';

const DELTAS = words(20);
const ANSWER = DELTAS.join('');

/** Once `window.trapping` is set, the engine's next call to JavaScript is a real Wasm trap. */
const TRAP = `<script>
  const trap = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(
    [0,97,115,109,1,0,0,0, 1,4,1,96,0,0, 3,2,1,0, 7,5,1,1,116,0,0, 10,5,1,3,0,0,11]))).exports.t;
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = (bytes, imports) => {
    for (const group of Object.values(imports)) {
      for (const [name, native] of Object.entries(group)) {
        if (typeof native === 'function') group[name] = (...args) => (window.trapping ? trap() : native(...args));
      }
    }
    return instantiate(bytes, imports);
  };
</script>`;

function deferred() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

function assertOneWarning({ escaped, warnings }, pattern) {
  assert.deepEqual(escaped, []);
  assert.equal(warnings.length, 1, warnings.join('\n'));
  assert.match(warnings[0], pattern);
}

describe('faults', () => {
  const context = useBrowser();
  const stream = () => context.server.stream(chatStream(DELTAS, { gap: 10 })).url;
  /** Serves the npm build's loader, and its engine by `serveEngine`. */
  const serveLoader = (folder, serveEngine) => {
    const send = (name) => (response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(join(ROOT, 'dist/npm', name)));
    context.server.route((_, response) => serveEngine(response, send('engine.js')), `/${folder}/engine.js`);
    return context.server.route((_, response) => send('index.js')(response), `/${folder}/index.js`);
  };
  const askWithoutEngine = async ({ url, loader }) => {
    const native = fetch;
    const gauge = (loader ? await import(loader) : streamgauge).install();
    const { text } = await chat(url);
    return {
      text,
      ready: await gauge.ready,
      unhooked: fetch === native,
      log: gauge.records(),
      escaped,
      warnings: said.warn,
    };
  };

  it('survives a CSP that forbids WebAssembly', async () => {
    const headers = { 'content-security-policy': "script-src 'self'" };
    const result = await context.run(askWithoutEngine, { url: stream() }, { headers });
    assertFields(result, { text: ANSWER, ready: false, unhooked: true, log: [] });
    assertOneWarning(result, /the engine failed.*Content Security/is);
  });

  it('needs no more than the CSP that the manual states', async () => {
    const policy =
      "default-src 'none'; connect-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'";
    const result = await context.run(
      async (url) => (await start(), await chat(url), [(await logged())[0].visibility, said.warn]),
      stream(),
      { headers: { 'content-security-policy': policy } },
    );
    assert.deepEqual(result, ['seen', []]);
  });

  it("survives the engine's chunk missing", async () => {
    const loader = serveLoader('missing', (response) => response.writeHead(404).end());
    const result = await context.run(askWithoutEngine, { url: stream(), loader }, { kit: false });
    assertFields(result, { text: ANSWER, ready: false, unhooked: true });
    assertOneWarning(result, /the engine failed.*engine\.js/);
  });

  it('neither delays nor mistimes a request made before the engine has loaded', async () => {
    const held = deferred();
    const loader = serveLoader('late', (response, send) => held.promise.then(() => send(response)));
    const release = context.server.route((_, response) => (held.resolve(), response.end()));
    const { reply, record } = await context.run(
      async ({ url, loader, release }) => {
        window.gauge = (await import(loader)).install();
        const reply = await chat(url);
        await fetch(release);
        return { reply, record: (await logged())[0] };
      },
      { url: stream(), loader, release },
      { kit: false },
    );
    assertWithin(record.first_answer_ms, 99, reply.deltasAt[0] + 0.2);
    assertFields(record, {
      outcome: 'complete',
      answer_chars: ANSWER.length,
      visibility: 'seen',
    });
    assertWithin(record.first_visible_ms, reply.deltasAt[0] - 1, reply.deltasAt[0] + 500);
  });

  it('makes no record and runs nothing on after more has come than can wait for the engine', async () => {
    const held = deferred();
    const loader = serveLoader('flooded', (response, send) => held.promise.then(() => send(response)));
    const release = context.server.route((_, response) => (held.resolve(), response.end()));
    const flood = context.server.stream({
      steps: [...Array(90).fill([0, chatEvent({ content: 'x'.repeat(1e5) })]), [0, CHAT_ENDING]],
    }).url;
    const result = await context.run(
      async ({ flood, loader, release }) => {
        window.gauge = (await import(loader)).install({ persist: true });
        const { length } = await (await fetch(flood, ASK)).text();
        await fetch(release);
        await until(() => gauge.export('csv'));
        const [wait, timers] = [setTimeout, []];
        window.setTimeout = (...args) => timers.push(wait(...args));
        await new Promise((resolve) => wait(resolve, 400));
        dispatchEvent(new Event('pagehide'));
        return {
          isWhole: length > 9e6,
          timers,
          ready: await gauge.ready,
          log: gauge.records(),
          escaped,
          warnings: said.warn,
        };
      },
      { flood, loader, release },
      { kit: false },
    );
    assertFields(result, { isWhole: true, timers: [], ready: false, log: [] });
    assertOneWarning(result, /8 MB arrived/);
  });

  it('ends a waiting BYOB read in the npm build', async () => {
    const loader = serveLoader('byob', (response, send) => send(response));
    const bytes = await context.run(
      async ({ url, loader }) => {
        await (await import(loader)).install().ready;
        const reader = (await fetch(url, ASK)).body.getReader({ mode: 'byob' });
        const read = () => Promise.race([reader.read(new Uint8Array(64)), sleep(10_000)]);
        return [(await read()).value.length, (await read()).done];
      },
      {
        url: context.server.stream({
          steps: [
            [0, 'data: Hello\n\n'],
            [100, ''],
          ],
        }).url,
        loader,
      },
      { kit: false },
    );
    assert.deepEqual(bytes, [13, true]);
  });

  it("survives a trap in mid-stream, keeps the log, and calls nothing of the page's", async () => {
    const result = await context.run(
      async (url) => {
        // With a decoder the engine runs in the page, and calls JavaScript for each event.
        await start({ decoder: () => () => undefined });
        await chat(url);
        await logged();
        const second = chat(url);
        await until(() => document.querySelectorAll('p')[1].textContent);
        window.disconnect = () => escaped.push('disconnect');
        window.trapping = true;
        const texts = [(await second).text, (await chat(url)).text];
        await until(() => said.warn.length);
        return { texts, lines: gauge.export('jsonl').split('\n').length - 1, escaped, warnings: said.warn };
      },
      stream(),
      { body: TRAP },
    );
    assertFields(result, { texts: [ANSWER, ANSWER], lines: 1 });
    assertOneWarning(result, /the engine failed.*unreachable/);
  });

  it("survives a fault in the engine's Worker", async () => {
    const result = await context.run(async (url) => {
      const native = fetch;
      await start();
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function ([, bytes]) {
        postMessage.call(this, ['{', bytes]);
      };
      const { text } = await chat(url);
      await until(() => fetch === native);
      return { text, escaped, warnings: said.warn };
    }, stream());
    assert.equal(result.text, ANSWER);
    assertOneWarning(result, /the engine failed.*EOF/);
  });

  for (const culprit of ['onRecord', 'onProgress', 'decoder', 'reader', 'describe', 'match', 'ignore', 'tokenizer']) {
    it(`survives the app's ${culprit} throwing`, async () => {
      const result = await context.run(
        async ({ url, culprit }) => {
          const fail = () => {
            throw new Error('Mine');
          };
          const special = { reader: { decoder: () => fail }, tokenizer: { tokenizer: { name: 'bad', count: fail } } };
          const isListener = culprit.startsWith('on');
          await start(isListener ? {} : (special[culprit] ?? { [culprit]: fail }));
          if (isListener) gauge[culprit](fail);
          let heard = 0;
          gauge.onRecord(() => heard++);
          const texts = [(await chat(url)).text, (await chat(url)).text];
          const chars = (await logged(2)).map((record) => record.answer_chars);
          return { texts, chars, heard, escaped, warnings: said.warn };
        },
        { url: stream(), culprit },
      );
      assertFields(result, { texts: [ANSWER, ANSWER], chars: [ANSWER.length, ANSWER.length], heard: 2 });
      assertOneWarning(result, /Error: Mine/);
    });
  }

  it("lets the app's callbacks call back into the gauge", async () => {
    const result = await context.run(async (url) => {
      const controller = new AbortController();
      await start({ decoder: () => () => void (gauge.begin().end(), controller.abort()) });
      gauge.onRecord(
        ({ transport }) => transport === 'fetch' && (gauge.export('csv'), gauge.task().end(), gauge.uninstall()),
      );
      const error = await chat(url, { signal: controller.signal }).catch(({ name }) => name);
      await until(() => gauge.records().some(({ outcome }) => outcome === 'aborted'));
      return [error, escaped, said.warn];
    }, stream());
    assert.deepEqual(result, ['AbortError', [], []]);
  });

  it('measures on a page without a secure context', async (test) => {
    const browser = await launchChromium(['--host-resolver-rules=MAP plain.test 127.0.0.1']);
    test.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(context.server.page(APP).replace('127.0.0.1', 'plain.test'));
    const result = await page.evaluate(async (path) => {
      await start({ persist: true });
      await chat(path);
      return [isSecureContext, (await logged())[0].prompt_hash.length, said.warn];
    }, new URL(stream()).pathname);
    assert.deepEqual(result, [false, 64, []]);
  });

  it('leaves a page fit for the back/forward cache, and measures again after it', { timeout: 60_000 }, async (test) => {
    const browser = await launchChromium([], { ignoreDefaultArgs: ['--disable-back-forward-cache'] });
    test.after(() => browser.close());
    const page = await browser.newPage();
    const report = deferred();
    const done = context.server.route((request, response) => (report.resolve(request.headers.result), response.end()));
    const away = context.server.page('<script>onload = () => setTimeout(() => history.back(), 200)</script>', {
      kit: false,
    });
    await page.goto(context.server.page(APP));
    // The driver loses a page that comes back from the cache, so the page reports by itself.
    await page.evaluate(
      async ({ url, away, done, half }) => {
        await start({ persist: true });
        gauge.track(new ReadableStream({ start: (controller) => controller.enqueue(half) }));
        addEventListener('pageshow', async ({ persisted }) => {
          await chat(url);
          const records = (await logged(2)).map(({ outcome, visibility }) => [outcome, visibility === 'seen']);
          fetch(done, { headers: { result: JSON.stringify([persisted, records, escaped, said.warn]) } });
        });
        setTimeout(() => (location.href = away), 100);
      },
      { url: stream(), away, done, half: chatEvent({ content: 'Half' }) },
    );
    assert.deepEqual(JSON.parse(await report.promise), [
      true,
      [
        ['aborted', false],
        ['complete', true],
      ],
      [],
      [],
    ]);
  });
});
