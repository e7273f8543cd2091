// Runs `streamgauge probe` as a user would.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onPath } from './browser.js';
import { COMMAND, scratchFolder } from './logs.js';
import { snippet } from './manual.js';
import { ROOT } from './server.js';

const SCRATCH = scratchFolder();
export const newFolder = () => mkdtempSync(join(SCRATCH, 'probe-'));

export const ONCE = ['--runs', '1', '--warmup', '0', '--no-pictures'];

export const pathOf = (url) => new URL(url).pathname;

/** The markup of a plain chat whose backend is `api`. */
export const chatBody = (api) =>
  `<main></main><form action="${pathOf(api)}"><input name="text" aria-label="Message"></form><script type="module" src="/pages/probe/chat.js"></script>`;

export const readLog = (file) =>
  existsSync(file)
    ? readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];

/** The processes whose command line names this folder, as a browser's names its profile. */
const processesIn = (folder) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(`--user-data-dir=${folder}`);
    } catch {
      return false;
    }
  });

/**
 * Gives `status`, `stdout`, `stderr`, the log's `records`, the `report`'s path and the browser processes `left` running.
 * `interruptAt` presses Ctrl-C once the progress matches it. `stopWith` is a promise of a signal to send.
 */
export const probe = (args, options) => drive('probe', args, options);

/** As `probe`, for any command that drives a browser. */
export async function drive(name, args, { command = COMMAND, cwd = newFolder(), env, interruptAt, stopWith } = {}) {
  const TMPDIR = newFolder();
  const child = spawn(process.execPath, [command, name, ...args], { cwd, env: { ...process.env, TMPDIR, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const pipe of ['stdout', 'stderr']) child[pipe].setEncoding('utf8').on('data', (text) => (output[pipe] += text));
  child.stderr.on('data', () => !child.killed && interruptAt?.test(output.stderr) && child.kill('SIGINT'));
  stopWith?.then((signal) => child.kill(signal));
  const [status] = await once(child, 'close');
  const folder = join(cwd, `streamgauge-${name}`);
  const [log, report] = ['log.jsonl', 'report.html'].map((file) => join(folder, file));
  return { status, ...output, cwd, folder, log, report, records: readLog(log), left: processesIn(TMPDIR) };
}

/**
 * Installs dist/streamgauge.tgz outside the checkout as the README says, and gives the options with which `probe` runs that.
 * Its browser reaches nothing but loopback, since some apps link to fonts elsewhere.
 */
export function installPackage() {
  const folder = newFolder();
  writeFileSync(join(folder, 'package.json'), '{}');
  const install = snippet('README.md', 'Install', 'sh', { 'path/to/streamgauge': '"$1"' });
  execFileSync('bash', ['-ec', `${install.trim()} --no-audit --no-fund`, 'bash', ROOT], { cwd: folder });
  const CHROME_PATH = join(folder, 'chromium');
  const offline = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  writeFileSync(CHROME_PATH, `#!/bin/sh\nexec ${onPath('chromium')} '${offline}' "$@"`, { mode: 0o755 });
  return { command: join(folder, 'node_modules/.bin/streamgauge'), env: { CHROME_PATH } };
}

/** Five whole answers, each timed from Enter to the screen, and a report. */
export function assertFiveAnswers({ status, stderr, records, report, left }) {
  assert.deepEqual([status, records.length, existsSync(report), left], [0, 5, true, []], stderr);
  for (const { outcome, visibility, perceived_ms } of records) {
    assert.match(`${outcome} ${visibility} ${perceived_ms}`, /^(complete|settled) seen \d/, stderr);
  }
}
