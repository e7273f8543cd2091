import { refuse } from './arguments.js';
import { requireFiles } from './files.js';
import { formatOf, optionsOf, print, readRun, SUMMARY_FLAGS, SUMMARY_HELP, TARGETS_HELP } from './summaries.js';
import wasm from './wasm.js';

export const help = `streamgauge compare A B
streamgauge compare FILE|DIR... --split DATE

The medians of run B against run A, with intervals and caveats. Each is a log, or a folder of logs.

  --split DATE             A is what started before it, and B the rest, as for last week and this
  --format FORMAT          table (default), markdown or json
${SUMMARY_HELP}

${TARGETS_HELP}
`;

export const flags = { ...SUMMARY_FLAGS, split: SUMMARY_FLAGS.since };

/** @type {import('./commands.js').Command['run']} */
export async function run(values, files) {
  const { split } = values;
  if (split === undefined && files.length !== 2) refuse(`compare takes two files, not ${files.length}.`);
  if (split !== undefined && files.includes('-'))
    refuse('--split reads its logs twice, so it cannot take standard input.');
  requireFiles('compare', files);
  const format = formatOf(values.format, ['table', 'markdown', 'json']);
  const options = optionsOf(values);
  const [a, b] =
    split === undefined
      ? [await readRun([files[0]], options), await readRun([files[1]], options)]
      : [await readRun(files, { ...options, until: split }), await readRun(files, { ...options, since: split })];
  const names = split === undefined ? files : [`before ${split}`, `from ${split}`];
  print(wasm.printComparison(a, b, ...names, format, values.all ?? false), options);
}
