// The package, installed outside the checkout, under each bundler with no configuration.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/browser.js';
import { freePort } from '../support/path/proxies.js';
import { ROOT, startServer } from '../support/server.js';
import { paced, words } from '../support/streams.js';
import { assertFields } from '../support/suite.js';
import { GIT_URL, HEAD, copyOutside, serveFolder } from './support.js';

const TOOLS = ['vite@8', 'webpack@5', 'webpack-cli@6', 'esbuild@0.28', 'next@16', 'react@19', 'react-dom@19'];

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => (server.close(), browser.close()));
const endpoint = server.stream({
  type: 'text/plain',
  headers: { 'access-control-allow-origin': '*' },
  steps: paced(words(12)),
}).url;

async function assertMeasures(url) {
  const page = await browser.newPage();
  await page.goto(`${url}?endpoint=${endpoint}`);
  const record = await (await page.waitForFunction(() => window.record, null, { timeout: 90_000 })).jsonValue();
  await page.close();
  assertFields(record, { outcome: 'complete', visibility: 'seen', token_source: 'o200k_base', answer_tokens: 13 });
}

for (const [source, specifier] of [
  ['the tarball', join(ROOT, 'dist/streamgauge.tgz')],
  ['a git URL', `git+${GIT_URL}#${HEAD}`],
]) {
  describe(`installed from ${source}`, () => {
    const { folder, env, run } = copyOutside('app');
    const bin = (name) => join(folder, 'node_modules/.bin', name);
    const pageWith = (scripts) => server.page(`<p id="answer"></p>${scripts}`, { kit: false });

    async function assertServerMeasures(test, program, ...args) {
      const port = await freePort();
      const child = spawn(bin(program), [...args, '--port', port], { cwd: folder, env, stdio: 'ignore' });
      test.after(() => child.kill());
      const url = `http://127.0.0.1:${port}/`;
      while (child.exitCode === null && !(await fetch(url).catch(() => false))) await sleep(200);
      await assertMeasures(url);
    }

    before(() => {
      writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
      run('npm', 'install', specifier, ...TOOLS);
    });

    it('measures under vite dev', (test) => assertServerMeasures(test, 'vite', '--host', '127.0.0.1'));

    it('measures under vite build', async (test) => {
      run(bin('vite'), 'build');
      await assertServerMeasures(test, 'vite', 'preview', '--host', '127.0.0.1');
    });

    it('measures under webpack', async () => {
      run(bin('webpack'), './main.js', '--mode', 'production', '--output-path', 'by-webpack');
      await assertMeasures(
        pageWith(`<script src="${serveFolder(server, join(folder, 'by-webpack'))}/main.js"></script>`),
      );
    });

    it('measures under esbuild', async () => {
      run(bin('esbuild'), 'main.js', '--bundle', '--outdir=by-esbuild');
      await assertMeasures(
        pageWith(`<script src="${serveFolder(server, join(folder, 'by-esbuild'))}/main.js"></script>`),
      );
    });

    it('measures under Next.js, and is inert on its server', async (test) => {
      run(bin('next'), 'build');
      await assertServerMeasures(test, 'next', 'start', '--hostname', '127.0.0.1');
    });

    it('measures by script tags', async () => {
      const [dist, app] = ['node_modules/streamgauge/dist', 'by-tags'].map((path) => join(folder, path));
      run('install', '-D', 'measure.js', join(app, 'measure.js'));
      const base = serveFolder(server, dist);
      await assertMeasures(
        pageWith(`<script src="${base}/streamgauge.js"></script><script src="${base}/streamgauge-tokenizer.js"></script>
          <script type="module">import { measure } from '${serveFolder(server, app)}/measure.js';
          measure(streamgauge.install({ tokenizer: streamgauge.o200k() }));</script>`),
      );
    });

    it('has the command', () => {
      assert.match(
        run(bin('streamgauge'), 'report', join(ROOT, 'tests/fixtures/logs/schema-1.jsonl')),
        /first_visible_ms/,
      );
    });
  });
}
