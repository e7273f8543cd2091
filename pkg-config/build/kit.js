import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function kit(settings) {
  compile('streamgauge-engine', settings);
  await bundle('classic.js', 'streamgauge.js', { format: 'iife' });
  await bundle('engine.js', 'npm/engine.js');
  await bundle('index.js', 'npm/index.js', { external: ['./engine.js'] });
}
