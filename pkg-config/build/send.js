import { bundle } from './wasm.js';

export default async function send() {
  await bundle('send/index.js', 'npm/send.js');
  await bundle('send/classic.js', 'streamgauge-send.js', { format: 'iife' });
}
