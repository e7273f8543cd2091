export const TARGET_MISSED = 1;
export const BAD_INPUT = 2;

/**
 * Spells out the characters that could command a terminal or reorder its text.
 * @param {string} text
 */
export const printable = (text) =>
  text.replace(
    /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/**
 * Writes one line to standard error.
 * @param {string} message
 */
export const warn = (message) => void process.stderr.write(`streamgauge: ${printable(message)}\n`);

/** @param {string} line What the command is doing, for standard error. */
export const progress = (line) => void process.stderr.write(`${printable(line)}\n`);

/** @type {(message: string, exitCode: number) => void} */
export function complain(message, exitCode) {
  warn(message);
  process.exitCode = exitCode;
}

/** How long to wait for a pipe that is empty or full. */
const PAUSE_MS = 2;

/** Rust reads and writes synchronously, so a pipe that is not ready is waited for in place. */
export const pause = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
