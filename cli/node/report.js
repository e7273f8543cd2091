import { basename, resolve } from 'node:path';
import { COMMON_FLAGS } from './arguments.js';
import { requireFiles } from './files.js';
import { formatOf, optionsOf, print, readRun, SUMMARY_FLAGS, SUMMARY_HELP, TARGETS_HELP } from './summaries.js';
import wasm from './wasm.js';

export const help = `streamgauge report FILE|DIR...

Percentiles, findings, throughput and cost, by group, from logs in JSONL or CSV, gzipped or not.
A FILE of - is standard input. A record that was sent twice counts once.

  --format FORMAT          table (default), markdown, json, csv or html
${SUMMARY_HELP}
  --group-by FIELD,...     such as day, page, model or labels.NAME; '' for one group.
                           Default: endpoint,model,streamed,load.
                           Requests that ran alone and under load are always kept apart
  --price MODEL=IN,OUT[,CACHED]
                           per million tokens, for the cost per accepted task; repeatable

${TARGETS_HELP}
`;

export const flags = { ...SUMMARY_FLAGS, 'group-by': COMMON_FLAGS['group-by'], price: COMMON_FLAGS.price };

/** @type {import('./commands.js').Command['run']} */
export async function run(values, files) {
  requireFiles('report', files);
  const format = formatOf(values.format, ['table', 'markdown', 'json', 'csv', 'html']);
  const options = optionsOf(values);
  const logs = await readRun(files, options, { sample: format === 'html' });
  if (format === 'html') print(wasm.printOverview(logs, JSON.stringify({ title: titleOf(files) }), format), options);
  else print(wasm.printReport(logs, format, values.all ?? false), options);
}

/** @param {string[]} files A report is passed on, so it names no folder of this machine. */
function titleOf(files) {
  const names = files.map((file) => (file === '-' ? 'standard input' : basename(resolve(file))));
  return names.length > 3 ? `${names.length} logs` : names.join(', ');
}
