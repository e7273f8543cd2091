import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { squeeze } from './squeeze.js';
import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function kit(settings) {
  const output = compile('streamgauge-engine', {
    ...settings,
    optimize: ['-Oz', '--flatten', '--rereloop', '-Oz', '-Oz'],
  });
  const define = { ENGINE: JSON.stringify(await squeeze(readFileSync(join(output, 'glue_bg.wasm')), settings)) };
  await bundle('pkg-config/entries/classic.js', 'streamgauge.js', { format: 'iife', define });
  await bundle('pkg-config/entries/engine.js', 'npm/engine.js', { define });
  await bundle('pkg-config/entries/index.js', 'npm/index.js', { external: ['./engine.js'] });
}
