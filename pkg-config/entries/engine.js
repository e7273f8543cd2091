import glue from 'glue:streamgauge-engine';
import wasm from 'wasm-gzip:streamgauge-engine';
import { connect } from '../../crate/js/connect.js';
import { inflate } from './inflate.js';

/** @type {Promise<unknown> | undefined} */
let instantiated;

/** @param {import('../../crate/js/gauge.js').Line} line */
export async function load(line) {
  await (instantiated ??= glue.default({ module_or_path: inflate(wasm) }));
  connect(glue.start, line);
}
