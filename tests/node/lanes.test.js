import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { squeeze } from '../../pkg-config/build/squeeze.js';
import { mergeLanes } from '../../pkg-config/entries/lanes.js';
import { ROOT } from '../support/server.js';

const engine = readFileSync(join(ROOT, 'target/glue/streamgauge-engine/glue_bg.wasm'));

test('regrouped code comes back byte for byte, and is worth its trouble', async () => {
  const { starts, base64 } = await squeeze(Buffer.from(engine), { quick: true });
  const packed = Buffer.from(base64, 'base64');
  const unpacked = new Uint8Array(gunzipSync(packed));
  mergeLanes(unpacked, starts);
  assert.ok(engine.equals(unpacked));
  const saved = 1 - packed.length / gzipSync(engine).length;
  assert.ok(saved >= 0.05, `it saves ${saved}`);
});
