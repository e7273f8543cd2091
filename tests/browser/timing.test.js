// The page's own evidence: a busy main thread, and a request that waited for a connection.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { ENGINES, launch } from '../support/browser.js';
import { startBackend } from '../support/path/backend.js';
import { bufferOf } from '../support/path/setups.js';

let backend;
before(async () => (backend = await startBackend()));
after(() => backend.close());

const findingOf = (record, kind) => record.findings.find((finding) => finding.kind === kind);

function assertBlamesThePage({ record, trace }) {
  assert.ok(record.arrival.gap_max_ms > 150, 'the page was meant to hold reads up');
  assert.equal(bufferOf(record), undefined, JSON.stringify(trace));
  assert.equal(findingOf(record, 'main-thread-blocked')?.where, 'page', JSON.stringify(trace));
}

for (const engine of ENGINES) {
  describe(engine, () => {
    let browser;
    before(async () => (browser = await launch(engine)));
    after(() => browser.close());

    async function inPage(run) {
      const page = await browser.open(`http://127.0.0.1:${backend.port}/`);
      return page.evaluate(run).finally(() => page.close());
    }

    test('long tasks merge reads, and are not blamed on the path', async () => {
      const result = await inPage(async () => {
        const timer = setInterval(highlight, 380);
        return ask('/chat?events=80').finally(() => clearInterval(timer));
      });
      assertBlamesThePage(result);
      const { basis, evidence } = findingOf(result.record, 'main-thread-blocked');
      assert.equal(basis, engine === 'chromium' ? 'measured' : 'inferred');
      assert.equal(evidence.includes('highlight()'), engine === 'chromium', evidence);
    });

    // The rest would run the same code in each engine.
    if (engine !== 'chromium') return;

    test('so does a queue of short tasks', async () => {
      const result = await inPage(async () => {
        const timer = setInterval(() => Array.from({ length: 30 }, () => setTimeout(block, 0, 10)), 380);
        return ask('/chat?events=80').finally(() => clearInterval(timer));
      });
      assertBlamesThePage(result);
    });

    test('a thread blocked for the whole answer is no whole-body buffer', async () => {
      const { record } = await inPage(async () => {
        await gauge.ready;
        setTimeout(block, 100, 2000);
        return ask('/chat?events=40');
      });
      assert.equal(bufferOf(record), undefined);
      assert.ok(findingOf(record, 'main-thread-blocked').cost_ms > 1000);
    });

    test('of seven requests at once, the one that waited is queued, though the timing buffer is full', async () => {
      const { records, buffered } = await inPage(async () => {
        performance.clearResourceTimings();
        performance.setResourceTimingBufferSize(0);
        const all = new Promise((resolve) => gauge.onRecord(() => gauge.records().length === 7 && resolve()));
        for (let count = 0; count < 7; count++) void ask('/chat?events=5&first=1500');
        await all;
        return { records: gauge.records(), buffered: performance.getEntriesByType('resource').length };
      });
      const [last, ...others] = records.toSorted((a, b) => b.headers_ms - a.headers_ms);
      const { basis, cost_ms } = findingOf(last, 'queued');
      assert.equal(basis, 'measured');
      assert.ok(cost_ms > 1400 && cost_ms <= last.headers_ms, `${cost_ms} of ${last.headers_ms}`);
      for (const other of others) assert.ok((findingOf(other, 'queued')?.cost_ms ?? 0) < 1400);
      assert.equal(buffered, 0);
    });

    test('a page that shows text late has render lag', async () => {
      const { record } = await inPage(() =>
        ask('/chat?events=30', { render: (text, paragraph) => setTimeout(() => paragraph.append(text), 900) }),
      );
      assert.ok(findingOf(record, 'render-lag').cost_ms <= record.render_lag_ms.max + 1);
    });

    test('timing is watched only while a request is open', async () => {
      const counts = await inPage(async () => {
        const wait = setTimeout.bind(window);
        const quiet = () => new Promise((resolve) => wait(resolve, 400));
        const { observe, disconnect } = PerformanceObserver.prototype;
        const observers = new Set();
        let timers = 0;
        window.setTimeout = (...args) => (timers++, wait(...args));
        PerformanceObserver.prototype.observe = function (options) {
          observers.add(this);
          observe.call(this, options);
        };
        PerformanceObserver.prototype.disconnect = function () {
          observers.delete(this);
          disconnect.call(this);
        };
        let during;
        await ask('/chat?events=10', { render: (text, p) => (p.append(text), (during ??= observers.size)) });
        await quiet();
        const settled = timers;
        await quiet();
        return { during, observers: observers.size, timers: timers - settled };
      });
      assert.deepEqual(counts, { during: 1, observers: 0, timers: 0 });
    });
  });
}
