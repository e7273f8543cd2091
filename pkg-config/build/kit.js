import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function kit(settings) {
  // The browser optimises a hot function whole, so merging functions into their only caller would cost it CPU.
  compile('streamgauge-engine', { ...settings, optimize: ['-Oz', '--one-caller-inline-max-function-size=20'] });
  const { outputFiles = [] } = await bundle('pkg-config/entries/engine-worker.js', 'worker.js', {
    format: 'iife',
    write: false,
  });
  const define = { WORKER_SOURCE: JSON.stringify(outputFiles[0].text) };
  await bundle('pkg-config/entries/classic.js', 'streamgauge.js', { format: 'iife', define });
  await bundle('pkg-config/entries/engine.js', 'npm/engine.js', { define });
  await bundle('pkg-config/entries/index.js', 'npm/index.js', { external: ['./engine.js'] });
}
