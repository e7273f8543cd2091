import { gzipSync } from 'node:zlib';
import zopfli from '@gfx/zopfli';
import { LANES, NEXT_STATE } from '../entries/lanes.js';

const HEADER_BYTES = 8;
const CODE_SECTION = 10;

/** @type {(module: Uint8Array) => [number, number]} */
function codeRange(module) {
  for (let at = HEADER_BYTES; ;) {
    const id = module[at++];
    let size = 0;
    for (let shift = 0; shift === 0 || module[at - 1] & 128; shift += 7) size |= (module[at++] & 127) << shift;
    if (id === CODE_SECTION) return [at, at + size];
    at += size;
  }
}

/**
 * Sorts a module's code in place, and returns what `mergeLanes` needs to undo that.
 * @type {(module: Uint8Array) => number[]}
 */
function sortIntoLanes(module) {
  const [start, end] = codeRange(module);
  /** @type {number[][]} */
  const lanes = Array.from({ length: LANES }, () => []);
  let state = 0;
  for (const byte of module.subarray(start, end)) {
    lanes[state % LANES].push(byte);
    state = NEXT_STATE[state * 256 + byte];
  }
  module.set(lanes.flat(), start);
  return lanes.reduce((starts, lane, index) => [...starts, starts[index] + lane.length], [start]);
}

/**
 * The smallest form of a module that a browser can unpack cheaply.
 * @param {Uint8Array} module
 * @param {import('./wasm.js').Settings} settings
 */
export async function squeeze(module, { quick }) {
  const starts = sortIntoLanes(module);
  const gzip = quick ? gzipSync(module) : await zopfli.gzipAsync(module, { numiterations: 15 });
  return { starts, base64: Buffer.from(gzip).toString('base64') };
}
