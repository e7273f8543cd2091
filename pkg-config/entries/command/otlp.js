import { readFiles, requireFiles } from './files.js';
import wasm from './wasm.js';

export const help = `streamgauge otlp FILE...

Prints logs as OpenTelemetry spans, in OTLP/JSON. A FILE of - is standard input.
`;

export const flags = {};

/** @type {import('./commands.js').Command['run']} */
export async function run(_, files) {
  requireFiles('otlp', files);
  process.stdout.write((await readFiles(new wasm.Export(), files)).print('otlp'));
}
