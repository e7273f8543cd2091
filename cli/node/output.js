import { writeSync } from 'node:fs';
import { causeOf } from './files.js';
import { BAD_INPUT, pause, warn } from './terminal.js';

const STANDARD_OUTPUT = 1;

/** Held before a write, so a small log that turns out to be bad has printed nothing. */
const HELD_CHARACTERS = 1 << 20;

/** Standard output for what is too large to hold. `process.stdout` would queue all that a slow pipe has not taken. */
export function streamedOutput() {
  let held = '';
  const flush = () => {
    writeAll(Buffer.from(held));
    held = '';
  };
  return {
    /** @param {string} text */
    write(text) {
      held += text;
      if (held.length >= HELD_CHARACTERS) flush();
    },
    end() {
      held += '\n';
      flush();
    },
  };
}

/** @param {Buffer} bytes */
function writeAll(bytes) {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(STANDARD_OUTPUT, bytes, written);
    } catch (/** @type {any} */ error) {
      // A reader that has seen enough, as `head` has, is no fault.
      if (error.code === 'EPIPE') process.exit(0);
      if (error.code !== 'EAGAIN') {
        warn(`standard output: ${causeOf(error)}`);
        process.exit(BAD_INPUT);
      }
      pause();
    }
  }
}
