import { cpSync, existsSync, rmSync } from 'node:fs';
import { inRoot } from './run.js';
import tokenizer from './tokenizer.js';
import { bundle, compile } from './wasm.js';

const TOKENIZER = 'streamgauge-tokenizer.js';

/**
 * Classic scripts with the Wasm inside, so that the site runs from any path, and from a file.
 * @param {import('./wasm.js').Settings} settings
 */
export default async function site(settings) {
  if (!existsSync(inRoot('dist', TOKENIZER))) await tokenizer(settings);
  // On a module of this size the deeper passes take minutes and save little after gzip.
  compile('streamgauge-site', { ...settings, optimize: ['-O1'] });
  rmSync(inRoot('dist/site'), { recursive: true, force: true });
  cpSync(inRoot('www/site/static'), inRoot('dist/site'), { recursive: true });
  cpSync(inRoot('dist', TOKENIZER), inRoot('dist/site', TOKENIZER));

  await bundle('www/site/styles/site.css', 'site/site.css');
  await bundle('www/site/js/site.js', 'site/site.js', { format: 'iife' });
  const { outputFiles = [] } = await bundle('www/site/styles/element.css', 'element.css', { write: false });
  const define = { STYLES: JSON.stringify(outputFiles[0].text) };
  await bundle('www/site/js/lane.js', 'site/lane.js', { format: 'iife', define });
}
