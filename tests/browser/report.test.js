// streamgauge/report in a page, with no bundler, on records that the kit has just made.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ENGINES, launch } from '../support/browser.js';
import { startServer } from '../support/server.js';

for (const engine of ENGINES) {
  test(`${engine}: the kit's records and both of its exports give the same report`, async (t) => {
    const [server, browser] = [await startServer(), await launch(engine)];
    t.after(() => (server.close(), browser.close()));
    const page = await browser.open(server.page('<p></p>'));
    const result = await page.evaluate(async () => {
      const { parseLog, summarize, toOtlp, toTrace } = await import('/dist/npm/report.js');
      const labels = { 'a.b': '007', flag: 'true', empty: '', sum: '=1' };
      const gauge = streamgauge.install({ labels, keepText: true });
      await gauge.ready;
      const finished = new Promise((resolve) => gauge.onRecord(resolve));
      const answer = gauge.begin({ model: 'small', prompt: 'Say "hi",\nplease' });
      for (const word of ['Hello ', 'there, ', 'dear ', 'reader.']) {
        answer.push({ answer: word });
        document.querySelector('p').append(word);
        await new Promise((resolve) => setTimeout(resolve, 40));
      }
      answer.end();
      await finished;
      const records = gauge.records();
      return {
        records,
        read: ['jsonl', 'csv'].map((format) => parseLog(gauge.export(format))),
        groups: summarize(records),
        span: toOtlp(records).resourceSpans[0].scopeSpans[0].spans[0].name,
        events: toTrace(records).traceEvents.map(({ name }) => name),
      };
    });
    assert.deepEqual(result.read, [result.records, result.records]);
    assert.equal(result.groups[0].metrics.first_visible_ms.p50, result.records[0].first_visible_ms);
    assert.equal(result.span, 'chat small');
    assert.ok(result.events.includes('answer arriving') && result.events.includes('answer appearing'));
  });
}
