import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { minify } from 'terser';
import { inRoot } from './run.js';
import { squeeze } from './squeeze.js';
import { bundle, compile } from './wasm.js';

/** Properties that never leave the loader, so their names need not ship. */
const TAP_FIELDS = /^(report|takeHead|reply|failure|looks|args|tap)$/;

/** @param {import('./wasm.js').Settings} settings */
export default async function kit(settings) {
  const output = compile('streamgauge-engine', { ...settings, optimize: ['-Oz', '--flatten', '--rereloop', '-Oz', '-Oz'] });
  const define = { ENGINE: JSON.stringify(await squeeze(readFileSync(join(output, 'glue_bg.wasm')), settings)) };
  await bundle('classic.js', 'streamgauge.js', { format: 'iife', define });
  await bundle('engine.js', 'npm/engine.js', { define });
  await bundle('index.js', 'npm/index.js', { external: ['./engine.js'] });

  // Every page waits for the loader, and Terser takes 3% more off it than esbuild does.
  // It also knows the browser's own property names, and shortens none of them.
  const loader = inRoot('dist/npm/index.js');
  const { code = '' } = await minify(readFileSync(loader, 'utf8'), {
    module: true,
    compress: { passes: 3 },
    mangle: { properties: { regex: TAP_FIELDS } },
  });
  writeFileSync(loader, code);
}
