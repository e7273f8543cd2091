import { existsSync } from 'node:fs';
import kit from './kit.js';
import { inRoot } from './run.js';
import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function overlay(settings) {
  const streamgauge = inRoot('dist/npm/index.js');
  if (!existsSync(streamgauge)) await kit(settings);
  compile('streamgauge-overlay', settings);
  await bundle('addons/overlay/index.js', 'npm/overlay.js');
  // The script carries the built package, as any app's bundle would.
  await bundle('addons/overlay/classic.js', 'streamgauge-overlay.js', { format: 'iife', alias: { streamgauge } });
}
