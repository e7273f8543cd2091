import { Command } from 'commander';
import { formatOption, refuse } from './arguments.js';
import { LOGS_HELP, optionsOf, print, readRun, withSummaryOptions } from './summaries.js';
import wasm from './wasm.js';

export default withSummaryOptions(new Command('compare'))
  .summary('the medians of run B against run A, with intervals')
  .description('The medians of run B against run A, with intervals and caveats. Give A and then B, or use --split.')
  .argument('<LOG...>', LOGS_HELP)
  .option('--split <DATE>', 'A is what started before it, and B the rest, as for last week and this')
  .addOption(formatOption(['table', 'markdown', 'json']))
  .action(run);

/** @type {(files: string[], values: Record<string, any>) => Promise<void>} */
async function run(files, values) {
  const { split, format } = values;
  if (split === undefined && files.length !== 2) refuse(`compare takes two files, not ${files.length}.`);
  if (split !== undefined && files.includes('-'))
    refuse('--split reads its logs twice, so it cannot take standard input.');
  const options = optionsOf(values);
  const [a, b] =
    split === undefined
      ? [await readRun([files[0]], options), await readRun([files[1]], options)]
      : [await readRun(files, { ...options, until: split }), await readRun(files, { ...options, since: split })];
  const names = split === undefined ? files : [`before ${split}`, `from ${split}`];
  print(wasm.printComparison(a, b, ...names, format, values.all ?? false), options);
}
