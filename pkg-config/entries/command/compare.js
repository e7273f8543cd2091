import { refuse } from './arguments.js';
import { formatOf, optionsOf, print, readRun, SUMMARY_FLAGS, SUMMARY_HELP, TARGETS_HELP } from './summaries.js';
import wasm from './wasm.js';

export const help = `streamgauge compare A B

The medians of run B against run A, with intervals and caveats. Each is a log, or a folder of logs.

  --format FORMAT          table (default), markdown or json
${SUMMARY_HELP}

${TARGETS_HELP}
`;

export const flags = SUMMARY_FLAGS;

/** @type {import('./commands.js').Command['run']} */
export async function run(values, files) {
  if (files.length !== 2) refuse(`compare takes two files, not ${files.length}.`);
  const format = formatOf(values.format, ['table', 'markdown', 'json']);
  const options = optionsOf(values);
  const [a, b] = [await readRun([files[0]], options), await readRun([files[1]], options)];
  print(wasm.printComparison(a, b, ...files, format, values.all ?? false), options);
}
