import { bundle, compile } from './wasm.js';

/** @param {import('./wasm.js').Settings} settings */
export default async function tokenizer(settings) {
  // The vocabulary is most of the module, so wasm-opt would take long and save little.
  compile('streamgauge-tokenizer', { ...settings, optimize: false });
  const { outputFiles = [] } = await bundle('addons/tokenizer/worker.js', 'worker.js', {
    format: 'iife',
    write: false,
  });
  const define = { WORKER_SOURCE: JSON.stringify(outputFiles[0].text) };
  await bundle('addons/tokenizer/classic.js', 'streamgauge-tokenizer.js', { format: 'iife', define });
  await bundle('addons/tokenizer/o200k-source.js', 'npm/o200k-source.js', { define });
  await bundle('addons/tokenizer/index.js', 'npm/tokenizer.js', { external: ['./o200k-source.js'] });
}
