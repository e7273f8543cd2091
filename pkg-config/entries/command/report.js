import { COMMON_FLAGS } from './arguments.js';
import { requireFiles } from './files.js';
import { formatOf, optionsOf, print, readRun, SUMMARY_FLAGS, SUMMARY_HELP, TARGETS_HELP } from './summaries.js';
import wasm from './wasm.js';

export const help = `streamgauge report FILE...

Percentiles, throughput and cost, by group, from logs in JSONL or CSV. A FILE of - is standard input.

  --format FORMAT          table (default), markdown or json
${SUMMARY_HELP}
  --group-by FIELD,...     default endpoint,model,streamed,load; '' for one group.
                           Requests that ran alone and under load are always kept apart
  --price MODEL=IN,OUT[,CACHED]
                           per million tokens, for the cost per accepted task; repeatable

${TARGETS_HELP}
`;

export const flags = { ...SUMMARY_FLAGS, 'group-by': COMMON_FLAGS['group-by'], 'price': COMMON_FLAGS.price };

/** @type {import('./commands.js').Command['run']} */
export async function run(values, files) {
  requireFiles('report', files);
  const format = formatOf(values.format, ['table', 'markdown', 'json']);
  const options = optionsOf(values);
  print(wasm.printReport(await readRun(files, options), format, values.all ?? false), options);
}
