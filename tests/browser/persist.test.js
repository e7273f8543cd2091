import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { startServer } from '../support/server.js';
import { chatEvent } from '../support/streams.js';
import { APP, assertFields } from '../support/suite.js';

/** In the page: logs a record for each model, and waits until the store has them. */
async function add(models) {
  for (const model of models) gauge.begin({ model }).end();
  await until(() => gauge.records().at(-1)?.model === models.at(-1));
  await sleep(200);
}

describe('persist', () => {
  let server;
  let browser;
  before(async () => ([server, browser] = await Promise.all([startServer(), launchChromium()])));
  after(() => (server.close(), browser.close()));

  /** Opens a tab, and returns it with the models that its log held when `ready` resolved. */
  async function openTab(profile, options, body = '') {
    const tab = await profile.newPage();
    await tab.goto(server.page(APP + body));
    const read = async (options) => (await start({ persist: true, ...options })).records().map(({ model }) => model);
    return { tab, models: await tab.evaluate(read, options) };
  }

  it('loads the records of two tabs by the time it is ready, keeps maxRecords, and clears', async () => {
    const profile = await browser.newContext();
    const [first, second] = [await openTab(profile, { maxRecords: 4 }), await openTab(profile, { maxRecords: 4 })];
    await first.tab.evaluate(add, ['a', 'b']);
    await second.tab.evaluate(add, ['c', 'd']);
    await first.tab.evaluate(add, ['e']);
    const third = await openTab(profile);
    assert.deepEqual([first.models, third.models], [[], ['b', 'c', 'd', 'e']]);
    assert.deepEqual(
      await third.tab.evaluate(() => gauge.records().at(-1)),
      await first.tab.evaluate(() => gauge.records().at(-1)),
    );
    await third.tab.evaluate(() => (gauge.clear(), sleep(200)));
    assert.deepEqual((await openTab(profile)).models, []);
  });

  it('leaves out what `keep` refuses, which then evicts nothing and is still heard', async () => {
    const profile = await browser.newContext();
    const tab = await profile.newPage();
    await tab.goto(server.page(APP));
    const logged = await tab.evaluate(async () => {
      const keep = ({ model }) => (model === 'throws' ? model.no.such : model !== 'refused');
      await start({ persist: true, maxRecords: 2, keep });
      const heard = [];
      gauge.onRecord((record) => heard.push(record));
      for (const model of ['kept', 'throws', 'refused', 'refused']) gauge.begin({ model }).end();
      await until(() => heard.length === 4);
      await sleep(200);
      return gauge.records().map(({ model }) => model);
    });
    assert.deepEqual(
      [logged, (await openTab(profile)).models],
      [
        ['kept', 'throws'],
        ['kept', 'throws'],
      ],
    );
  });

  it('opens a store of layout 1, with fields that it does not know', async () => {
    const profile = await browser.newContext();
    const seed = await profile.newPage();
    await seed.goto(server.page());
    await seed.evaluate(async () => {
      const request = indexedDB.open('streamgauge', 1);
      request.onupgradeneeded = () =>
        request.result
          .createObjectStore('records', { autoIncrement: true })
          .add('{"schema":1,"model":"old","later":7}');
      await new Promise((resolve) => (request.onsuccess = resolve));
    });
    const { tab } = await openTab(profile);
    assert.deepEqual(await tab.evaluate(() => gauge.records()), [{ schema: 1, model: 'old', later: 7 }]);
  });

  it('gives a request that is open when the page goes away to onRecord and to the store', async () => {
    const profile = await browser.newContext();
    const { tab } = await openTab(profile);
    const { url } = server.stream({ steps: [[0, chatEvent({ content: 'Half an answer' })]], end: 'hang' });
    await tab.evaluate(async (url) => {
      gauge.onRecord((record) => localStorage.setItem('heard', JSON.stringify(record)));
      chat(url).catch(() => {});
      await until(() => document.querySelector('p').textContent);
    }, url);
    await tab.goto(server.page());
    const heard = JSON.parse(await tab.evaluate(() => localStorage.getItem('heard')));
    assertFields(heard, { outcome: 'aborted', answer_chars: 14 });
    const next = await openTab(profile);
    assert.deepEqual([next.models, await next.tab.evaluate(() => localStorage.length)], [['test-model'], 1]);
  });

  it('stores a record once on the next page if the browser drops its write as the page goes', async () => {
    const profile = await browser.newContext();
    const { tab } = await openTab(profile);
    await tab.evaluate(() => {
      IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
      gauge.begin({ model: 'left open' }).push({ answer: 'Half an answer' });
    });
    await tab.goto(server.page());
    const next = await openTab(profile);
    assert.deepEqual([next.models, await next.tab.evaluate(() => localStorage.length)], [['left open'], 0]);
    assert.deepEqual((await openTab(profile)).models, ['left open']);
  });

  for (const [name, body] of [
    [
      'forbidden',
      `<script>Object.defineProperty(window, 'indexedDB', { get() { throw new DOMException('No', 'SecurityError'); } })</script>`,
    ],
    ['of a later layout', `<script>indexedDB.open('streamgauge', 2)</script>`],
    ['full', ''],
  ]) {
    it(`loses only persistence when the store is ${name}`, async () => {
      const profile = await browser.newContext();
      if (name === 'full') {
        const devtools = await profile.newCDPSession(await profile.newPage());
        await devtools.send('Storage.overrideQuotaForOrigin', { origin: server.origin, quotaSize: 1 });
      }
      const { tab } = await openTab(profile, {}, body);
      await tab.evaluate(add, ['a', 'b']);
      const result = await tab.evaluate(
        async () => (await until(() => said.warn.length), [gauge.records().length, escaped, said.warn]),
      );
      assert.deepEqual(result.slice(0, 2), [2, []]);
      assert.match(result[2].join('\n'), /^streamgauge: the log could not be kept in IndexedDB[^\n]*$/);
    });
  }
});
