import { readFileSync, writeFileSync } from 'node:fs';
import { minify } from 'terser';
import { inRoot } from './run.js';
import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function kit(settings) {
  compile('streamgauge-engine', settings);
  await bundle('classic.js', 'streamgauge.js', { format: 'iife' });
  await bundle('engine.js', 'npm/engine.js');
  await bundle('index.js', 'npm/index.js', { external: ['./engine.js'] });

  // Every page waits for the loader, and Terser takes 3% more off it than esbuild does.
  const loader = inRoot('dist/npm/index.js');
  const { code = '' } = await minify(readFileSync(loader, 'utf8'), { module: true, compress: { passes: 3 } });
  writeFileSync(loader, code);
}
