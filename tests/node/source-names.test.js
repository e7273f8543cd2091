// The audit reads a function's name from the app's source, since a minified script and its map both lack it.

import assert from 'node:assert/strict';
import { Session } from 'node:inspector/promises';
import { test } from 'node:test';
import { runInThisContext } from 'node:vm';
import { FlattenMap } from '@jridgewell/trace-mapping';
import { transform } from 'esbuild';
import { originalOf } from '../../cli/node/audit/sources.js';

const FUNCTIONS = {
  Declared: 'function Declared(props: object) { return props; }\nall.push(Declared);',
  Arrow: 'const Arrow = ({ text }) => text;\nall.push(Arrow);',
  bare: 'const bare = text => text + 1;\nall.push(bare);',
  Typed: 'const Typed: Component<Props> = async (props) => props;\nall.push(Typed);',
  Wrapped: 'const Wrapped = memo((props) => [props]);\nall.push(Wrapped);',
  Inner: 'all.push(memo(function Inner(props) { return [props, 2]; }));',
  render: 'class View {\n  render(props) { return props; }\n}\nall.push(View.prototype.render);',
  code: 'const components = {\n  code: (props) => [props, 3],\n};\nall.push(components.code);',
  'callback of memo': 'all.push(\n  memo(() => 4),\n);',
};

test('each way to write a function gives its name and its file', async () => {
  const source = Object.values(FUNCTIONS).join('\n');
  const options = { loader: 'ts', minify: true, format: 'iife', sourcemap: true, sourcefile: '../src/chat.ts' };
  const { code, map } = await transform(source, options);
  Object.assign(globalThis, { all: [], memo: (it) => it });
  runInThisContext(code);

  // V8 itself says where each function is, as it does in a profile.
  const session = new Session();
  session.connect();
  const found = [];
  for (const index of globalThis.all.keys()) {
    const { result } = await session.post('Runtime.evaluate', { expression: `all[${index}]` });
    const { internalProperties } = await session.post('Runtime.getProperties', { objectId: result.objectId });
    const location = internalProperties.find(({ name }) => name === '[[FunctionLocation]]').value.value;
    const { name, file } = originalOf({ ...location, functionName: globalThis.all[index].name }, FlattenMap(map));
    found.push(`${name} ${file}`);
  }
  assert.deepEqual(
    found,
    Object.keys(FUNCTIONS).map((name) => `${name} src/chat.ts`),
  );
});
