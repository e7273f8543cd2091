// Streams an answer through each real set-up into Chromium, then applies the finding's own advice and streams again.
// `--record` keeps the traces as the fixtures of crate/tests/recorded_traces.rs, `--browser` names another engine,
// and other arguments choose set-ups by name.
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { launch } from '../support/browser.js';
import { startBackend } from '../support/path/backend.js';
import { SETUPS, bufferOf, cured, runSetup, verdictOf } from '../support/path/setups.js';

const FIXTURES = new URL('../../crate/tests/fixtures/traces/', import.meta.url);
const options = { record: { type: 'boolean' }, browser: { type: 'string', default: 'chromium' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [browser, backend] = await Promise.all([launch(values.browser), startBackend()]);
let [runs, wrong] = [0, 0];

// Frames say nothing about the path, and would double a fixture's size.
function fixture(setup, trace) {
  const short = (_, value) => (typeof value === 'number' ? Math.round(value * 10) / 10 : value || undefined);
  const withoutZeros = (read) => Object.fromEntries(Object.entries(read).filter(([, value]) => value));
  const kept = { ...trace, reads: trace.reads.map(withoutZeros), visible: undefined };
  return `${JSON.stringify({ expect: setup.expect, trace: kept }, short)}\n`;
}

async function measure(setup, advice) {
  const { record, trace } = await runSetup(browser, backend, setup);
  const finding = bufferOf(record);
  const faults = [
    verdictOf(record) !== setup.expect && `should be ${setup.expect}`,
    setup.quote && !advice?.includes(setup.quote) && 'the advice did not name this cure',
  ].filter(Boolean);
  runs++;
  wrong += Math.sign(faults.length);
  const pattern = finding?.block_bytes ? `${finding.block_bytes} B` : finding?.period_ms && `${finding.period_ms} ms`;
  const cost = finding && `${Math.round(finding.cost_ms)} (${finding.basis})`;
  const cells = [setup.name, trace.reads.length, Math.round(record.first_answer_ms), verdictOf(record), pattern, cost];
  console.log(`| ${cells.map((cell) => cell ?? '').join(' | ')} |`, faults.join('; '));
  if (values.record) await writeFile(new URL(`${setup.name}.json`, FIXTURES), fixture(setup, trace));
  return finding?.advice;
}

try {
  console.log('| Set-up | Reads | First text, ms | Verdict | Block or period | Cost, ms |\n|---|--:|--:|---|--:|--:|');
  for (const setup of SETUPS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    const advice = await measure(setup);
    for (const cure of setup.cures ?? []) await measure(cured(setup, cure), advice);
  }
  console.log(`\n${runs - wrong} of ${runs} judged rightly`);
  process.exitCode = Math.sign(wrong);
} finally {
  await browser.close();
  backend.close();
}
