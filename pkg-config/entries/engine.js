import glue from 'glue:streamgauge-engine';
import wasm from 'wasm-gzip:streamgauge-engine';
import { inflate } from './inflate.js';

/** @type {Promise<unknown> | undefined} */
let instantiated;

/** @returns {Promise<import('../../crate/js/gauge.js').StartEngine>} */
export async function loadEngine() {
  await (instantiated ??= glue.default({ module_or_path: inflate(wasm) }));
  return glue.start;
}
