// `streamgauge probe --against`, on a small page whose backend is scripted.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { argumentsOf, snippet } from '../support/manual.js';
import { chatBody, probe, readLog } from '../support/probe.js';
import { startServer } from '../support/server.js';
import { chatStream, words } from '../support/streams.js';

let server;
before(async () => (server = await startServer()));
after(() => server.close());

/** A build whose model starts after each of these times in turn. */
function build(...starts) {
  const streams = starts.map((start) => server.stream(chatStream(words(12), { start })));
  const asked = () => streams.flatMap(({ log }) => log).toSorted((a, b) => a.requested - b.requested);
  const api = server.route((_, response) =>
    response.writeHead(307, { location: streams[asked().length % starts.length].url }).end(),
  );
  return { url: server.page(chatBody(api), { kit: false }), asked };
}
const baselineOf = ({ folder }) => readLog(join(folder, 'baseline.jsonl'));

describe('probe --against', { concurrency: 2 }, () => {
  it("asks both builds each prompt, in turn, and fails a slower one, as in the manual's command", async () => {
    const [slower, main] = [build(1100), build(100)];
    const swaps = { 'http://localhost:3001': slower.url, 'http://localhost:3000': main.url };
    const command = snippet('docs/ci.md', 'Compare two builds', 'sh', swaps);
    const result = await probe([...argumentsOf('probe', command), '--runs', '5']);
    assert.equal(result.status, 1, result.stderr);
    assert.match(result.stdout, /^## Failed\n\n\*\*Worse than the baseline: the wait from Enter/);

    const hashes = (records) => records.map((record) => record.prompt_hash);
    assert.deepEqual(hashes(result.records), hashes(baselineOf(result)));
    assert.equal(new Set(hashes(result.records)).size, result.records.length);
    const wentFirst = main.asked().map(({ requested }, index) => requested < slower.asked()[index].requested);
    assert.deepEqual(wentFirst.slice(1, 5), [true, false, true, false]);
    assert.match(readFileSync(result.report, 'utf8'), /Baseline[^]*This run[^]*<img/);
  });

  it('asks for more pairs while it cannot tell, up to the limit', async () => {
    const flags = ['--runs', '2', '--max-runs', '3', '--warmup', '0', '--no-pictures', '--format', 'json'];
    const result = await probe([build(100, 900).url, '--against', build(900, 100).url, ...flags]);
    const { outcome, unclear } = JSON.parse(result.stdout);
    assert.deepEqual([outcome, unclear, result.records.length, baselineOf(result).length], ['passed', true, 3, 3]);
    assert.match(result.stderr, /cannot tell .* there will be 3, of 3 at most/);
  });

  it('is incomplete if the baseline fails, and says which build did', async () => {
    const broken = server.page(chatBody(server.stream({ status: 500 }).url), { kit: false });
    const result = await probe([build(100).url, '--against', broken, '--no-pictures']);
    assert.match(result.stderr, /Warm-up in the baseline: .*500/);
    assert.deepEqual([result.status, baselineOf(result).map(({ outcome }) => outcome)], [2, ['error']]);
  });
});
