import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { ROOT, startServer } from '../support/server.js';
import { GIT_URL, HEAD, copyOutside, serveFolder } from './support.js';

const cargo = (...args) => execFileSync('cargo', args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' });

test('the crate packages with its JavaScript and licences, and builds from the package', () => {
  cargo('package', '--package', 'streamgauge', '--allow-dirty');
  const files = cargo('package', '--package', 'streamgauge', '--allow-dirty', '--list').split('\n');
  assert.deepEqual(
    ['js/host/gauge.js', 'LICENSE-MIT', 'README.md'].filter((file) => !files.includes(file)),
    [],
  );
});

test('a Leptos app outside the checkout uses the crate by git URL', async (context) => {
  const { folder, run } = copyOutside('leptos-app');
  writeFileSync(
    join(folder, 'Cargo.toml'),
    `package = { name = "outside", edition = "2024" }
    lib = { crate-type = ["cdylib"] }
    profile.dev.debug = false
    [dependencies]
    leptos = { version = "0.8", features = ["csr"] }
    streamgauge = { git = "${GIT_URL}", rev = "${HEAD}" }
    wasm-bindgen = "0.2"`,
  );
  // The glue is written by this workspace's tool, so wasm-bindgen must be of the same version.
  copyFileSync(join(ROOT, 'Cargo.lock'), join(folder, 'Cargo.lock'));
  run('cargo', 'build', '--target', 'wasm32-unknown-unknown', '--target-dir', 'target');
  cargo(
    'run',
    '--package',
    'streamgauge-bindgen',
    join(folder, 'target/wasm32-unknown-unknown/debug/outside.wasm'),
    join(folder, 'site'),
  );

  const [server, browser] = await Promise.all([startServer(), launchChromium()]);
  context.after(() => (server.close(), browser.close()));
  const site = serveFolder(server, join(folder, 'site'));
  const page = await browser.newPage();
  const script = `<script type="module">import init from '${site}/glue.js'; init({ module_or_path: '${site}/glue_bg.wasm' });</script>`;
  await page.goto(server.page(script, { kit: false }));
  await page.getByRole('button').click();
  assert.equal(await page.locator('output:not(:empty)').getByText(/\w/).textContent(), 'outside complete seen');
});
