import { readFiles, requireFiles } from './files.js';
import { streamedOutput } from './output.js';
import wasm from './wasm.js';

export const help = `streamgauge otlp FILE|DIR...

Prints logs as OpenTelemetry spans, in OTLP/JSON. A FILE of - is standard input.

  --service-name NAME      the spans' service.name; default streamgauge
`;

export const flags = /** @type {const} */ ({ 'service-name': { type: 'string' } });

/** @type {import('./commands.js').Command['run']} */
export async function run(values, files) {
  requireFiles('otlp', files);
  const output = streamedOutput();
  (await readFiles(new wasm.Otlp(output, values['service-name'] ?? 'streamgauge'), files)).finish();
  output.end();
}
