import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** @type {(...parts: string[]) => string} A path inside the repository. */
export const inRoot = (...parts) => join(ROOT, ...parts);

/**
 * Runs a program in the repository's root and returns what it printed.
 * @type {(program: string, args: string[]) => string}
 */
export const run = (program, args) =>
  execFileSync(program, args, { cwd: ROOT, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
