// Programs that follow the manual compile against the package's types.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { ROOT } from '../support/server.js';

const PROGRAMS = ['released-app.ts', 'manual-app.ts'].map((name) => join(ROOT, 'tests/types', name));

const entries = Object.entries(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).exports)
  .filter(([, { types }]) => types)
  .map(([path, { types }]) => [`streamgauge${path.slice(1)}`, [join(ROOT, types)]]);

/** The compiler's complaints. `edit` may change the text of each file that it reads. */
function errorsOf(edit = (text) => text) {
  const { options } = ts.convertCompilerOptionsFromJson({
    strict: true,
    skipLibCheck: true,
    target: 'es2022',
    module: 'preserve',
    types: [],
  });
  options.paths = Object.fromEntries(entries);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path.includes('/dist/') ? edit(ts.sys.readFile(path)) : ts.sys.readFile(path));
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(ts.createProgram(PROGRAMS, options, host)), host);
}

test('an app for the first release compiles, and so does one for this manual', () => assert.equal(errorsOf(), ''));

test('they stop compiling when a promised name goes or changes its type', () => {
  const errors = errorsOf((text) =>
    text
      .replace('salt?: string;', '')
      .replace('perceived_ms: number', 'perceived_ms: boolean')
      .replace(' | "websocket"', ''),
  );
  for (const complaint of [/'salt' does not exist/, /"websocket"/, /'boolean/]) assert.match(errors, complaint);
});
