import { chmodSync } from 'node:fs';
import { inRoot } from './run.js';
import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function report(settings) {
  compile('streamgauge-report', settings);
  await bundle('report-engine.js', 'npm/report-engine.js');
  // Both entries share the one file that holds the Wasm.
  const shared = { external: ['./report-engine.js'], minify: false };
  await bundle('report.js', 'npm/report.js', shared);
  await bundle('command.js', 'npm/command.js', { ...shared, platform: 'node' });
  chmodSync(inRoot('dist/npm/command.js'), 0o755);
}
