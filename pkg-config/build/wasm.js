import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { inRoot, run } from './run.js';

const TARGET = 'wasm32-unknown-unknown';
const TARGET_DIR = resolve(inRoot(), process.env.CARGO_TARGET_DIR ?? 'target');
// What rustc emits. With `--all-features` Binaryen writes modules that browsers reject.
const FEATURES = [
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
];

/** With SIMD, the searches for line ends and timelines, which go through all of a log's bytes, are several times quicker. */
const FOR_SPEED = ['profile.wasm.opt-level=2', `target.${TARGET}.rustflags=["-Ctarget-feature=+simd128"]`];

/** @typedef {{ quick: boolean }} Settings `quick` trades the output's size for build time. */

/** @type {(name: string) => string} */
const outputOf = (name) => join(TARGET_DIR, 'glue', name);

/**
 * Compiles a workspace package to Wasm, and returns the folder that holds `glue.js` and `glue_bg.wasm`.
 * @param {string} name
 * @param {Settings & { forSpeed?: boolean, optimize?: string[] | false }} settings `optimize` holds wasm-opt's flags.
 */
export function compile(name, { quick, forSpeed = false, optimize = ['-Oz'] }) {
  const profile = quick ? 'wasm-quick' : 'wasm';
  // A profile of its own would compile every macro again.
  const speed = forSpeed && !quick ? FOR_SPEED.flatMap((setting) => ['--config', setting]) : [];
  run('cargo', ['build', '--package', name, '--target', TARGET, '--profile', profile, ...speed]);
  const built = join(TARGET_DIR, TARGET, profile);
  const library = join(built, `${name.replaceAll('-', '_')}.wasm`);
  const module = existsSync(library) ? library : join(built, `${name}.wasm`);

  const output = outputOf(name);
  const stampFile = join(output, 'source.sha256');
  const stamp = createHash('sha256').update(readFileSync(module)).update(String(optimize)).digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return output;

  rmSync(output, { recursive: true, force: true });
  run('cargo', ['run', '--quiet', '--package', 'streamgauge-bindgen', '--', module, output]);
  if (!quick && optimize) {
    const wasm = join(output, 'glue_bg.wasm');
    const flags = [...optimize, '--strip-debug', ...FEATURES.map((feature) => `--enable-${feature}`)];
    run(process.execPath, [inRoot('node_modules/binaryen/bin/wasm-opt'), wasm, '-o', wasm, ...flags]);
  }
  writeFileSync(stampFile, stamp);
  return output;
}

/**
 * Lets a script carry a compiled package, so that no bundler has to know about Wasm:
 * `glue:NAME` is its glue's namespace, `wasm:NAME` the module as base64, `wasm-gzip:NAME` the same gzipped.
 * @type {import('esbuild').Plugin}
 */
const embed = {
  name: 'embed',
  setup(bundler) {
    bundler.onResolve({ filter: /^(glue|wasm|wasm-gzip):/ }, ({ path }) => ({ path, namespace: 'embed' }));
    bundler.onLoad({ filter: /./, namespace: 'embed' }, ({ path }) => {
      const [kind, name] = path.split(':');
      const resolveDir = outputOf(name);
      if (kind === 'glue') return { contents: "export * as default from './glue.js';", resolveDir };
      const wasm = readFileSync(join(resolveDir, 'glue_bg.wasm'));
      return { contents: kind === 'wasm' ? wasm : gzipSync(wasm, { level: 9 }), loader: 'base64' };
    });
  },
};

/**
 * Bundles a script or a style sheet.
 * @param {string} entry Relative to the repository's root.
 * @param {string} outfile Relative to dist/.
 * @param {import('esbuild').BuildOptions} [options] The default is an ES module.
 */
export const bundle = (entry, outfile, options) =>
  build({
    entryPoints: [inRoot(entry)],
    outfile: inRoot('dist', outfile),
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    plugins: [embed],
    logLevel: 'warning',
    ...options,
  });
