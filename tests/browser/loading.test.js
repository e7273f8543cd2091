// When the engine loads and where it runs, from the npm package.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { ENGINES } from '../support/browser.js';
import { chatStream, words } from '../support/streams.js';
import { useBrowser } from '../support/suite.js';

const WATCH = `<script>
  window.workers = 0;
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener('message', () => workers++, { once: true });
    }
  };
  window.installPackage = async (options) => (window.gauge = (await import('/dist/npm/index.js')).install(options));
  window.hasEngine = () => performance.getEntriesByType('resource').some(({ name }) => name.endsWith('/engine.js'));
  window.type = () => document.querySelector('textarea').dispatchEvent(new InputEvent('input', { bubbles: true }));
</script><textarea></textarea><button>Like</button>`;

for (const engine of ENGINES) {
  describe(`loading in ${engine}`, () => {
    const context = useBrowser(engine);
    const stream = (end) => context.server.stream({ ...chatStream(words(8), { start: 30, gap: 10 }), end }).url;
    const run = (scenario, argument) => context.run(scenario, argument, { kit: false, body: WATCH });

    it('waits for a text box to be used, and then runs in a Worker', async () => {
      const json = (status) => context.server.stream({ status, type: 'application/json', steps: [[0, '{}']] }).url;
      const result = await run(
        async (urls) => {
          await installPackage();
          document.querySelector('button').click();
          for (const url of urls)
            await fetch(url, { method: 'POST', body: '{"likes":1}' }).then((reply) => reply.json());
          await sleep(400);
          const before = hasEngine();
          type();
          await until(() => workers);
          return [before, hasEngine(), said.warn];
        },
        [json(200), json(500)],
      );
      assert.deepEqual(result, [false, true, []]);
    });

    it('times an answer that is asked for before anything has loaded', async () => {
      const [record] = await run(async (url) => (await installPackage(), await chat(url), logged()), stream());
      assert.deepEqual([record.outcome, record.visibility], ['complete', 'seen']);
      assert.match(record.browser, /^(Chrome|Firefox|Safari) \d+$/);
    });

    it('makes the record of an open answer before the page has gone, once', async () => {
      const open = context.server.stream({
        steps: chatStream(words(8), { gap: 10 }).steps.slice(0, 8),
        end: 'hang',
      }).url;
      const [atOnce, later] = await run(
        async ({ whole, open }) => {
          await (
            await installPackage()
          ).ready;
          await chat(whole);
          await logged();
          await sleep(300);
          void chat(open);
          await until(() => document.querySelectorAll('p')[1].childNodes.length > 4);
          dispatchEvent(new Event('pagehide'));
          const atOnce = gauge.records();
          await sleep(400);
          return [atOnce, gauge.records()];
        },
        { whole: stream(), open },
      );
      assert.deepEqual(later, atOnce);
      assert.deepEqual(
        atOnce.map(({ outcome, visibility }) => `${outcome}, ${visibility}`),
        ['complete, seen', 'aborted, seen'],
      );
    });

    if (engine !== 'chromium') return;

    it('neither hooks nor loads anything on a page that sampling leaves out', async () => {
      const result = await run(async (url) => {
        const native = fetch;
        Math.random = () => 0.3;
        const ready = await (await installPackage({ sampleRate: 0.25 })).ready;
        type();
        await chat(url);
        await gauge.idle();
        await sleep(300);
        return [ready, fetch === native, hasEngine(), gauge.records(), said.warn];
      }, stream());
      assert.deepEqual(result, [true, true, false, [], []]);
    });

    it('measures every answer of a page that sampling takes', async () => {
      const records = await run(async (url) => {
        Math.random = () => 0.2;
        await installPackage({ sampleRate: 0.25, worker: false });
        Math.random = () => 0.9;
        await chat(url);
        await chat(url);
        return (await logged(2)).map(({ sample_rate }) => [sample_rate, workers]);
      }, stream());
      assert.deepEqual(records, [
        [0.25, 0],
        [0.25, 0],
      ]);
    });
  });
}
