import { readFiles, requireFiles } from './files.js';
import wasm from './wasm.js';

export const help = `streamgauge trace FILE...

Prints logs as a trace for Perfetto or DevTools. A FILE of - is standard input.
`;

export const flags = {};

/** @type {import('./commands.js').Command['run']} */
export async function run(_, files) {
  requireFiles('trace', files);
  process.stdout.write((await readFiles(new wasm.Export(), files)).print('trace'));
}
