/**
 * @typedef {object} Command What a command's file exports.
 * @property {string} help
 * @property {import('./arguments.js').Flags} flags As `parseArgs` of node:util takes them.
 * @property {(values: any, operands: string[]) => any} run May be async. What it throws is printed, with exit code 2.
 */

/** @type {(operands: string, summary: string, load: () => Promise<Command>) => { operands: string, summary: string, load: typeof load }} */
const command = (operands, summary, load) => ({ operands, summary, load });

export const COMMANDS = new Map([
  ['report', command('FILE|DIR...', 'percentiles, findings and cost, by group', () => import('./report.js'))],
  ['compare', command('A B', 'the medians of run B against run A, with intervals', () => import('./compare.js'))],
  ['probe', command('URL', 'measure a chat app in a real browser', () => import('./probe/index.js'))],
  [
    'path',
    command('URL...', 'the first of these addresses at which a stream is buffered', () => import('./path/index.js')),
  ],
  ['origin', command('', 'a test stream to put behind your own proxies', () => import('./origin/index.js'))],
  ['collect', command('--dir DIR', 'receive records from streamgauge/send', () => import('./collect/index.js'))],
  ['otlp', command('FILE|DIR...', 'OpenTelemetry spans, as OTLP/JSON', () => import('./otlp.js'))],
  ['trace', command('FILE|DIR...', 'a trace for Perfetto or DevTools', () => import('./trace.js'))],
]);

export function overview() {
  const rows = [...COMMANDS].map(
    ([name, { operands, summary }]) => `  ${`streamgauge ${name} ${operands}`.padEnd(32)}  ${summary}\n`,
  );
  return `Measures how long users wait for a streamed LLM answer, and why.

${rows.join('')}
With no log yet, start with probe. streamgauge COMMAND --help lists a command's options.
Exit status: 0, or 1 if a target is missed, or 2 for what the command cannot use or reach.
`;
}
