import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { listLogs, readLogs, withBytes } from './files.js';
import { streamedOutput } from './output.js';
import { LOGS_HELP } from './summaries.js';
import wasm from './wasm.js';

export default new Command('trace')
  .description('print logs as a trace for Perfetto or DevTools')
  .argument('<LOG...>', LOGS_HELP)
  .action(run);

/** @param {string[]} files */
function run(files) {
  const logs = listLogs(files).map((log) => (Number.isFinite(log.size) ? log : copied(log)));
  const output = streamedOutput();
  const trace = readLogs(new wasm.Trace(output), logs);
  trace.rewind();
  readLogs(trace, logs).finish();
  output.end();
}

/**
 * A pipe cannot be read twice, so it is kept in a temporary file.
 * @param {import('./files.js').Log} log
 */
function copied(log) {
  const folder = mkdtempSync(join(tmpdir(), 'streamgauge-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const [path, buffer] = [join(folder, 'log'), new Uint8Array(1 << 20)];
  writeFileSync(path, '');
  withBytes(log, (fill) => {
    for (let filled; (filled = fill(buffer)) > 0;) appendFileSync(path, buffer.subarray(0, filled));
  });
  return { ...listLogs([path])[0], name: log.name };
}
