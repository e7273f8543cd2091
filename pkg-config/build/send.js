import { bundle } from './wasm.js';

export default async function send() {
  await bundle('addons/send/index.js', 'npm/send.js');
  await bundle('addons/send/classic.js', 'streamgauge-send.js', { format: 'iife' });
}
