import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function command(settings) {
  // It reads gigabytes, and no page downloads it.
  compile('streamgauge-command', { ...settings, forSpeed: true, optimize: false });
  await bundle('cli/node/main.js', 'npm/command.js', { platform: 'node', packages: 'external' });
}
