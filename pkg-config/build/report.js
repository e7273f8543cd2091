import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function report(settings) {
  compile('streamgauge-report', settings);
  await bundle('pkg-config/entries/report.js', 'npm/report.js');
}
