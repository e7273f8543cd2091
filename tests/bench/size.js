// What takes the room in dist/streamgauge.js.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../support/server.js';

const [CODE, DATA, FUNCTION_NAMES] = [10, 11, 1];
/** The first that matches a function's name owns it. A function counts with all that was inlined into it. */
const OWNERS = {
  'Finding the answer on screen': /streamgauge.*(align|watcher)/,
  'Framing and wire formats': /streamgauge.*(wire|json)/,
  Diagnosis: /streamgauge.*(diagnos|probe)/,
  'Browser bindings': /streamgauge.*browser|wasm_bindgen|js_sys/,
  'The recorder, metrics, token estimate and export': /streamgauge/,
  "Rust's standard library and other crates": /./,
};
/** Descriptions of types, which only wasm-bindgen runs. */
const NEVER_SHIPPED = /__wbindgen_describe|wasm_bindgen.*describe/;

function reader(bytes) {
  let at = 0;
  const number = () => {
    let value = 0;
    for (let shift = 0; shift === 0 || bytes[at - 1] & 128; shift += 7) value |= (bytes[at++] & 127) << shift;
    return value;
  };
  const block = (length = number()) => bytes.subarray(at, (at += length));
  return { number, block, hasMore: () => at < bytes.length };
}

function sections(bytes) {
  const found = new Map();
  for (const input = reader(bytes); input.hasMore();) found.set(input.number(), input.block());
  return found;
}

function list(bytes, item) {
  const input = reader(bytes);
  return Array.from({ length: input.number() }, () => item(input));
}

const read = (path) => readFileSync(join(ROOT, path));
const kB = (bytes) => (bytes / 1000).toFixed(1);
const gzipped = (bytes) => kB(gzipSync(bytes, { level: 9 }).length);

const script = read('dist/streamgauge.js');
const shipped = sections(read('target/glue/streamgauge-engine/glue_bg.wasm').subarray(8));
console.table({
  'dist/streamgauge.js': { kB: kB(script.length), 'gzip, kB': gzipped(script) },
  'its JavaScript': { 'gzip, kB': gzipped(String(script).replace(/[\w+/]{1000,}/, '')) },
  'its Wasm code': { kB: kB(shipped.get(CODE).length) },
  'its Wasm data': { kB: kB(shipped.get(DATA).length), 'gzip, kB': gzipped(shipped.get(DATA)) },
  'the npm loader': { 'gzip, kB': gzipSync(read('dist/npm/index.js'), { level: 9 }).length / 1000 },
});

// Only the compiler's own output still has names.
const compiled = read('target/wasm32-unknown-unknown/wasm/streamgauge_engine.wasm');
const module = new WebAssembly.Module(compiled);
const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === 'function').length;
const nameSection = sections(Buffer.from(WebAssembly.Module.customSections(module, 'name')[0]));
const names = new Map(list(nameSection.get(FUNCTION_NAMES), (input) => [input.number(), String(input.block())]));
const functions = list(sections(compiled.subarray(8)).get(CODE), (input) => input.block().length)
  .map((size, index) => ({ size, name: names.get(imported + index) }))
  .filter(({ name }) => !NEVER_SHIPPED.test(name));
const total = functions.reduce((sum, { size }) => sum + size, 0);
const shares = Object.fromEntries(Object.keys(OWNERS).map((owner) => [owner, 0]));
for (const { size, name } of functions)
  shares[Object.keys(OWNERS).find((owner) => OWNERS[owner].test(name))] += size / total;
console.table(
  Object.entries(shares).map(([owner, share]) => ({ owner, 'of the code': `${(share * 100).toFixed(0)}%` })),
);
