// Wasm code alternates between opcodes and their operands, which gzip handles poorly. Sorted into one lane
// for each kind of byte, the engine is a tenth smaller. The build sorts, and the page puts the bytes back.

export const LANES = 6;
const [OPCODE, LOCAL, OFFSET, CONSTANT, CALL, BRANCH] = [0, 1, 2, 3, 4, 5];
/** A load or store has its alignment before its offset. That byte stays with the opcodes, which predict it. */
const ALIGNMENT = LANES;

/**
 * The state after each byte in each state; `state % LANES` is the lane of the next byte. This is no parser:
 * where it guesses wrong, both directions guess alike, and only the compression suffers.
 */
export const NEXT_STATE = new Uint8Array((LANES + 1) * 256)
  .fill(BRANCH, 0x0c, 0x0e)
  .fill(CALL, 0x10, 0x11)
  .fill(LOCAL, 0x20, 0x23)
  .fill(ALIGNMENT, 0x28, 0x3f)
  .fill(CONSTANT, 0x41, 0x43)
  .fill(OFFSET, ALIGNMENT * 256);
// An operand goes on while its top bit is set.
for (let lane = OPCODE + 1; lane < LANES; lane++) NEXT_STATE.fill(lane, lane * 256 + 128, lane * 256 + 256);

/**
 * Undoes `sortIntoLanes` of the build, in place.
 * @param {Uint8Array} module
 * @param {number[]} starts Where each lane starts, and then where the last ends.
 */
export function mergeLanes(module, starts) {
  const sorted = module.slice();
  const cursors = [...starts];
  for (let index = starts[0], end = starts[LANES], state = OPCODE; index < end; index++) {
    state = NEXT_STATE[state * 256 + (module[index] = sorted[cursors[state % LANES]++])];
  }
}
