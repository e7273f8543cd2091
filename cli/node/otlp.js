import { Command } from 'commander';
import { readFiles } from './files.js';
import { streamedOutput } from './output.js';
import { LOGS_HELP } from './summaries.js';
import wasm from './wasm.js';

export default new Command('otlp')
  .description('print logs as OpenTelemetry spans, in OTLP/JSON')
  .argument('<LOG...>', LOGS_HELP)
  .option('--service-name <NAME>', "the spans' service.name", 'streamgauge')
  .action(run);

/** @type {(files: string[], values: { serviceName: string }) => Promise<void>} */
async function run(files, { serviceName }) {
  const output = streamedOutput();
  (await readFiles(new wasm.Otlp(output, serviceName), files)).finish();
  output.end();
}
