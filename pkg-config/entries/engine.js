import glue from 'glue:streamgauge-engine';
import { connect } from '../../crate/js/connect.js';
import { inflate } from './inflate.js';
import { mergeLanes } from './lanes.js';

/** @type {Promise<unknown> | undefined} */
let instantiated;

async function instantiate() {
  const module = new Uint8Array(await inflate(ENGINE.base64));
  mergeLanes(module, ENGINE.starts);
  await glue.default({ module_or_path: module });
}

/** @param {import('../../crate/js/gauge.js').Line} line */
export async function load(line) {
  await (instantiated ??= instantiate());
  connect(glue.start, line);
}
