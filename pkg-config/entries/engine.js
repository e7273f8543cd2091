import glue from 'glue:streamgauge-engine';
import { connect } from '../../crate/js/connect.js';
import { outsideApp } from '../../crate/js/zone.js';
import { inflate } from './inflate.js';
import { mergeLanes } from './lanes.js';

/** @type {Promise<unknown> | undefined} */
let instantiated;

async function instantiate() {
  const module = new Uint8Array(await inflate(ENGINE.base64));
  mergeLanes(module, ENGINE.starts);
  await glue.default({ module_or_path: module });
}

/** Gives the function that starts a recorder. It touches no page, so it also serves in a Worker and in Node. */
export async function loadEngine() {
  await (instantiated ??= instantiate());
  return glue.start;
}

/** @param {import('../../crate/js/gauge.js').Loader} loader */
export async function load(loader) {
  const start = await loadEngine();
  return outsideApp(() => connect(start, loader));
}
