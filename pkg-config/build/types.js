import { cpSync, writeFileSync } from 'node:fs';
import { inRoot, run } from './run.js';

/** The declarations of functions are written by hand; those of data come from the Rust source. */
export default function types() {
  cpSync(inRoot('pkg-config/types'), inRoot('dist/npm'), {
    recursive: true,
    filter: (path) => !path.endsWith('embedded.d.ts'),
  });
  const generate = (/** @type {string} */ which) =>
    run('cargo', ['run', '--quiet', '--package', 'streamgauge-typegen', '--', which]);
  writeFileSync(inRoot('dist/npm/generated.d.ts'), generate('package'));
  writeFileSync(inRoot('dist/capture.d.ts'), generate('capture'));
}
