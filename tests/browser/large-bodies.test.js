import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { bothWays } from '../support/both-ways.js';
import { ENGINES } from '../support/browser.js';
import { CHAT_ENDING, chatEvent } from '../support/streams.js';
import { NOTE_MEMORY, assertFields, useBrowser } from '../support/suite.js';

const MB = 1e6;
const EVENT = chatEvent({ reasoning: 'thought '.repeat(1000) });
const repeated = (data, bytes) => Array(Math.ceil(bytes / data.length)).fill([0, data]);
const lengthOf = (steps) => steps.reduce((sum, [, data]) => sum + data.length, 0);

async function countBytes(url) {
  const reader = (await fetch(url, ASK)).body.getReader();
  let bytes = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) bytes += read.value.length;
  return { bytes, bounded: (window.engineMemory?.buffer.byteLength ?? 0) < 45e6 };
}

for (const engine of ENGINES) {
  describe(`large bodies in ${engine}`, () => {
    const context = useBrowser(engine);

    for (const [name, steps, skipped] of [
      ['100 MB', [...repeated(EVENT, 100 * MB), [0, CHAT_ENDING]], 0],
      [
        '50 MB with no newline',
        [[0, `${EVENT}data: `], ...repeated('x'.repeat(MB), 50 * MB), [0, `\n\n${CHAT_ENDING}`]],
        1,
      ],
    ]) {
      it(`passes on ${name} in bounded memory`, async () => {
        const { url } = context.server.stream({ steps });
        const { result, log } = await bothWays(context, countBytes, url, { body: NOTE_MEMORY });
        assert.deepEqual(result, { bytes: lengthOf(steps), bounded: true });
        assertFields(log[0], { outcome: 'complete', skipped_events: skipped });
      });
    }

    it("lets go early of 100 MB that is no model's, by fetch and by XHR", async () => {
      const line = `${JSON.stringify({ id: 1, text: 'A row of an export. '.repeat(5) })}\n`;
      const { url } = context.server.stream({
        type: 'application/x-ndjson',
        steps: repeated(line.repeat(5000), (engine === 'chromium' ? 100 : 10) * MB),
      });
      const scenario = async (url) => {
        await start();
        await (await fetch(url)).arrayBuffer();
        const xhr = new XMLHttpRequest();
        let reads = 0;
        const { get } = Object.getOwnPropertyDescriptor(XMLHttpRequest.prototype, 'response');
        Object.defineProperty(xhr, 'response', { get: () => (reads++, get.call(xhr)) });
        xhr.open('GET', url);
        await new Promise((resolve) => ((xhr.onloadend = resolve), xhr.send()));
        await sleep(50);
        return { records: gauge.records(), reads, memory: engineMemory.buffer.byteLength };
      };
      const { records, reads, memory } = await context.run(scenario, url, { body: NOTE_MEMORY });
      assert.deepEqual(records, []);
      // The engine is asked after 64 kB, which WebKit may hand over in pieces of 4 kB.
      assert.ok(reads <= 25 && memory < 10 * MB, `${reads} reads of the response, ${memory} bytes of memory`);
    });

    it('stops reading when the app does, and then reports no network rate', async () => {
      const steps = repeated(EVENT, 100 * MB);
      const { url, log: requests } = context.server.stream({ steps, end: 'hang' });
      const written = context.server.route((_, response) => response.end(String(requests.at(-1).sent.length)));
      const scenario = async ({ url, written, kit }) => {
        if (kit) await start();
        const reader = (await fetch(url, ASK)).body.getReader();
        const counts = [];
        while (counts.length < 3 || counts.at(-1) !== counts.at(-3)) {
          counts.push(await sleep(200).then(async () => (await fetch(written)).json()));
        }
        for (let bytes = 0; bytes < 8e6;) bytes += (await reader.read()).value.length;
        await reader.cancel();
        return { stalledAt: counts.at(-1), record: kit && (await logged())[0] };
      };
      const bare = await context.run(scenario, { url, written, kit: false });
      const { stalledAt, record } = await context.run(scenario, { url, written, kit: true });
      // Firefox and WebKit take a whole body off the socket even without the kit.
      if (engine === 'chromium')
        assert.ok(stalledAt < steps.length / 2, `${stalledAt} writes, ${bare.stalledAt} without the kit`);
      if (record.unavailable.e2e_tps || engine === 'chromium') assert.match(record.unavailable.e2e_tps, /unread/);
      assertFields(record, { outcome: 'aborted', delivery: 'unknown' });
    });
  });
}
