// The package's types keep what was released, and match the specification of each name that was added since.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { ROOT } from '../support/server.js';

const SPECIFIED = join(ROOT, '../shared');
const VIRTUAL = join(ROOT, 'tests/types/virtual');
/** What the kit hands to an app, which may grow. */
const OUTPUTS = /export (interface|type) (GaugeRecord|Outcome|Group|Comparison)\b/g;

const read = (...parts) => readFileSync(join(...parts), 'utf8');
const entries = Object.entries(JSON.parse(read(ROOT, 'package.json')).exports)
  .filter(([, { types }]) => types)
  .map(([path, { types }]) => [`streamgauge${path.slice(1)}`, [join(ROOT, types)]]);

/** The compiler's complaints about a file of tests/types. `texts` holds files, by path, that stand in for the disk's. */
function errorsOf(name, texts = {}) {
  const { options } = ts.convertCompilerOptionsFromJson({
    strict: true,
    skipLibCheck: true,
    target: 'es2022',
    module: 'preserve',
    types: [],
  });
  options.paths = { ...Object.fromEntries(entries), 'specified/*': [join(SPECIFIED, '*')], '*': [join(VIRTUAL, '*')] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => texts[path] ?? ts.sys.readFile(path);
  host.fileExists = (path) => path in texts || ts.sys.fileExists(path);
  host.directoryExists = undefined;
  const program = ts.createProgram([join(ROOT, 'tests/types', name)], options, host);
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host);
}

/** What specification.ts imports besides the package and the specification itself. */
const virtualModules = () => ({
  [join(VIRTUAL, 'every-entry.d.ts')]:
    `export type Exported = ${entries.map(([name]) => `typeof import('${name}')`).join(' & ')};`,
  [join(VIRTUAL, 'with-our-outputs/additions.d.ts')]: read(SPECIFIED, 'additions.d.ts'),
  [join(VIRTUAL, 'with-our-outputs/contract.d.ts')]: `
    import type { GaugeRecord, Outcome } from 'streamgauge';
    import type { Comparison, Group } from 'streamgauge/report';
    export type { GaugeRecord };
    ${read(SPECIFIED, 'contract.d.ts').replace(OUTPUTS, '$1 Released$2')}`,
});

test('an app written against the first release compiles', () => assert.equal(errorsOf('released-app.ts'), ''));

const skip = !existsSync(join(SPECIFIED, 'additions.d.ts')) && 'there is no specification in ../shared';

test('the types keep each released name, and match each added name that is built', { skip }, () => {
  assert.equal(errorsOf('specification.ts', virtualModules()), '');
});

test('that comparison notices a break', { skip }, () => {
  for (const [file, right, wrong] of [
    ['generated.d.ts', ' | "xhr"', ''],
    ['generated.d.ts', 'perceived_ms: number | null', 'perceived_ms: string | null'],
    ['index.d.ts', 'salt?: string;', ''],
    ['playwright.d.ts', 'records(): Promise<GaugeRecord[]>', 'records(): GaugeRecord[]'],
  ]) {
    const path = join(ROOT, 'dist/npm', file);
    assert.notEqual(
      errorsOf('specification.ts', { ...virtualModules(), [path]: read(path).replace(right, wrong) }),
      '',
      `${right} in ${file}`,
    );
  }
});
