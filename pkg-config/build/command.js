import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function command(settings) {
  compile('streamgauge-command', { ...settings, releaseProfile: 'wasm-fast', optimize: false });
  await bundle('command.js', 'npm/command.js', { platform: 'node', packages: 'external' });
}
