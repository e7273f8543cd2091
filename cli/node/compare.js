import { Command } from 'commander';
import { formatOption, refuse } from './arguments.js';
import { picturesBeside } from './pictures.js';
import { LOGS_HELP, optionsOf, print, readRun, withSummaryOptions } from './summaries.js';
import wasm from './wasm.js';

export default withSummaryOptions(new Command('compare'))
  .summary('the medians of run B against run A, with intervals')
  .description('The medians of run B against run A, with intervals and caveats. Give A and then B, or use --split.')
  .argument('<LOG...>', LOGS_HELP)
  .option('--split <DATE>', 'A is what started before it, and B the rest, as for last week and this')
  .addOption(formatOption(['table', 'markdown', 'json', 'html']))
  .action(run);

/** @type {(files: string[], values: Record<string, any>) => Promise<void>} */
async function run(files, values) {
  const { split, format } = values;
  if (split === undefined && files.length !== 2) refuse(`compare takes two files, not ${files.length}.`);
  if (split !== undefined && files.includes('-'))
    refuse('--split reads its logs twice, so it cannot take standard input.');
  const options = optionsOf(values);
  const keep = { sample: format === 'html' };
  const [a, b] =
    split === undefined
      ? [await readRun([files[0]], options, keep), await readRun([files[1]], options, keep)]
      : [
          await readRun(files, { ...options, until: split }, keep),
          await readRun(files, { ...options, since: split }, keep),
        ];
  const sides = (split === undefined ? files : [`before ${split}`, `from ${split}`]).map((title) => ({
    title,
    pictures: keep.sample && split === undefined ? picturesBeside(title) : [],
  }));
  // Each side of a split has its own period, which its name says. Only what the user left out is worth a line.
  const selection = new wasm.Run(JSON.stringify(options)).selection();
  print(wasm.printComparison(a, b, JSON.stringify(sides), selection, format, values.all ?? false));
}
