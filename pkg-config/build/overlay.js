import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function overlay(settings) {
  compile('streamgauge-engine', settings);
  await bundle('overlay/index.js', 'npm/overlay.js');
  await bundle('overlay/classic.js', 'streamgauge-overlay.js', { format: 'iife' });
}
