import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../support/server.js';

const TARBALL = join(ROOT, 'dist/streamgauge.tgz');

function assertPasses(tool, args) {
  const { status, stdout, stderr } = spawnSync(join(ROOT, 'tests/node_modules/.bin', tool), args, { encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
}

test('publint passes the package', () => assertPasses('publint', ['run', TARBALL, '--strict']));

test('its types resolve wherever it can be imported', () => assertPasses('attw', [TARBALL, '--profile', 'esm-only']));

function assertGzipsWithin(file, most) {
  const { length } = gzipSync(readFileSync(join(ROOT, 'dist', file)), { level: 9 });
  assert.ok(length <= most, `${file} is ${length} bytes of gzip`);
}

test('what a page loads before a chat is used stays within 20 kB', () => assertGzipsWithin('npm/index.js', 20_000));

test('the whole script does not grow unnoticed', () => assertGzipsWithin('streamgauge.js', 400_000));

test('without a DOM the gauge is inert', async () => {
  const native = globalThis.fetch;
  const gauge = (await import(join(ROOT, 'dist/npm/index.js'))).install({ persist: true });
  const stream = new ReadableStream();
  gauge.begin().end();
  gauge.task().end();
  assert.equal(gauge.track(stream), stream);
  assert.equal(await gauge.wrap(async () => 'passed on')('/'), 'passed on');
  assert.deepEqual(
    [await gauge.ready, gauge.records(), gauge.export('csv'), globalThis.fetch],
    [false, [], '', native],
  );
});
