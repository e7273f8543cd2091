import { Command } from 'commander';
import { envelope, logSpans } from '../../addons/send/spans.js';
import { readFiles } from './files.js';
import { streamedOutput } from './output.js';
import { LOGS_HELP } from './summaries.js';
import { printable } from './terminal.js';
import wasm from './wasm.js';

export default new Command('otlp')
  .description('print logs as OpenTelemetry spans, in OTLP/JSON')
  .argument('<LOG...>', LOGS_HELP)
  .option('--service-name <NAME>', "the spans' service.name", 'streamgauge')
  .action(run);

/** @type {(files: string[], values: { serviceName: string }) => Promise<void>} */
async function run(files, { serviceName }) {
  const output = streamedOutput();
  const log = logSpans();
  // The spans are printed as they are made, since a log may be too large to hold.
  const [opening, closing] = JSON.stringify(envelope([], serviceName)).split(/(?<="spans":\[)/);
  let separator = printable(opening);
  /** @param {object[]} spans */
  function print(spans) {
    for (const span of spans) {
      output.write(separator + printable(JSON.stringify(span)));
      separator = ',';
    }
  }
  await readFiles(
    new wasm.EachRecord({ write: (/** @type {string} */ json) => print(log.add(JSON.parse(json))) }),
    files,
  );
  print(log.finish());
  output.write(closing);
  output.end();
}
