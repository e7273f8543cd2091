import { basename, resolve } from 'node:path';
import { Command } from 'commander';
import { formatOption, repeatable } from './arguments.js';
import { LOGS_HELP, optionsOf, print, readRun, withSummaryOptions } from './summaries.js';
import wasm from './wasm.js';

export default withSummaryOptions(new Command('report'))
  .summary('percentiles, findings and cost, by group')
  .description('Percentiles, findings, throughput and cost, by group. A record that was sent twice counts once.')
  .argument('<LOG...>', LOGS_HELP)
  .addOption(formatOption(['table', 'markdown', 'json', 'csv', 'html']))
  .option(
    '--group-by <FIELD,...>',
    "such as day, page, model or labels.NAME; '' for one group. Requests that ran alone and under load are " +
      'always kept apart (default: endpoint,model,streamed,load)',
    repeatable,
  )
  .option(
    '--price <MODEL=IN,OUT[,CACHED]>',
    'per million tokens, for the cost per accepted task; repeatable',
    repeatable,
  )
  .action(run);

/** @type {(files: string[], values: Record<string, any>) => Promise<void>} */
async function run(files, values) {
  const { format } = values;
  const logs = await readRun(files, optionsOf(values), { sample: format === 'html', before: true });
  print(wasm.printReport(logs, titleOf(files), format, values.all ?? false));
}

/** @param {string[]} files A report is passed on, so it names no folder of this machine. */
function titleOf(files) {
  const names = files.map((file) => (file === '-' ? 'standard input' : basename(resolve(file))));
  return names.length > 3 ? `${names.length} logs` : names.join(', ');
}
