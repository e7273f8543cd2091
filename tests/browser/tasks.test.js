import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { chatStream, words } from '../support/streams.js';
import { assertWithin, useBrowser } from '../support/suite.js';

describe('task', () => {
  const context = useBrowser();

  it('holds every attempt until its end, in the order that they started, background ones aside', async () => {
    const [slow, failing, quick] = [chatStream(words(20)), { status: 503 }, chatStream(words(3, 9), { start: 0 })].map(
      (script) => context.server.stream(script).url,
    );
    const result = await context.run(
      async ({ slow, failing, quick }) => {
        await start({ labels: { app: 'test' }, describe: ({ url }) => ({ background: url.endsWith('?title') }) });
        const before = performance.now();
        const task = gauge.task({ action: 'send' });
        await Promise.all([chat(slow), chat(failing), chat(`${quick}?title`)]);
        task.useful();
        const usefulBy = performance.now() - before;
        await sleep(150);
        task.useful();
        const early = (await logged(1)).length;
        const last = chat(quick);
        task.end({ accepted: true });
        await last;
        await chat(quick);
        return { id: task.id, usefulBy, early, records: await logged(5) };
      },
      { slow, failing, quick },
    );
    const attempts = result.records.filter(({ task }) => task);
    assert.equal(result.early, 1);
    assert.deepEqual(
      attempts.map(({ endpoint, task, labels }) => [endpoint, task.id, task.attempt, task.accepted, labels]),
      [slow, failing, quick].map((url, index) => [url, result.id, index + 1, true, { action: 'send', app: 'test' }]),
    );
    assertWithin(attempts[0].task.useful_ms, attempts[0].last_answer_ms, result.usefulBy + 0.2);
    assert.deepEqual(
      result.records.filter(({ task }) => !task).map(({ background }) => background),
      [true, false],
    );
  });

  it('gives up its records without a verdict when the gauge is uninstalled', async () => {
    const tasks = await context.run(async () => {
      await start();
      gauge.task();
      gauge.begin().end('error');
      await sleep(50);
      gauge.uninstall();
      return gauge.records().map(({ task }) => [task.attempt, task.useful_ms, task.accepted]);
    });
    assert.deepEqual(tasks, [[1, null, null]]);
  });
});
