import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { titleOf } from '../driver/address.js';
import { INTERRUPTED, stopSignal } from '../driver/signals.js';
import { print } from '../summaries.js';
import { progress } from '../terminal.js';
import wasm from '../wasm.js';
import { CHECKS } from './checks.js';
import { examine } from './examine.js';
import { command, settingsOf } from './settings.js';

export default command.action(run);

/** @type {(address: string, values: Record<string, any>) => Promise<void>} */
async function run(address, values) {
  const settings = settingsOf(address, values);
  const { out, targets, minMeasured, against } = settings;
  const options = JSON.stringify({ groupBy: [], targets, minMeasured });
  // A target that cannot be used is refused now, and not after the checks.
  new wasm.Run(options).free();
  const [logFile, baselineFile, reportFile] = ['log.jsonl', 'baseline.jsonl', 'report.html'].map((name) =>
    join(out, name),
  );
  const profiles = CHECKS.map(({ name }) => join(out, `${name}.cpuprofile`));
  try {
    mkdirSync(out, { recursive: true });
    // An earlier audit's files would pass for this one's.
    for (const file of [logFile, baselineFile, reportFile, settings.failureFile, ...profiles])
      rmSync(file, { force: true });
  } catch (/** @type {any} */ error) {
    throw new Error(`--out ${out}: ${error.message}`, { cause: error });
  }

  const builds = [
    buildAt(settings.address, logFile, false),
    ...(against ? [buildAt(against, baselineFile, true)] : []),
  ];
  const stopped = stopSignal();
  const ending = await examine(builds, settings, stopped);

  const [build, baseline] = builds.map((one) => ({ title: titleOf(one.address.url), observed: one.observed }));
  const facts = JSON.stringify({ build, baseline, ...ending });
  writeFileSync(reportFile, JSON.parse(wasm.printAudit(facts, options, 'html')).text);
  print(wasm.printAudit(facts, options, settings.format));
  progress('');
  progress(`Wrote ${reportFile}`);
  if (stopped.aborted) process.exitCode = INTERRUPTED;
}

/** @type {(address: import('../driver/address.js').Address, logFile: string, isBaseline: boolean) => import('./visit.js').Build} */
const buildAt = (address, logFile, isBaseline) => ({
  address,
  isBaseline,
  observed: [],
  keep: (record) => appendFileSync(logFile, `${JSON.stringify(record)}\n`),
});
