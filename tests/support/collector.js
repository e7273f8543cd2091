import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { COMMAND } from './logs.js';

/**
 * Runs `streamgauge collect` with these flags until the test `t` ends. `shell` is run first, as for a ulimit.
 * `kill` resolves with the exit code.
 */
export async function startCollector(t, flags, { shell = ':', cwd } = {}) {
  const child = spawn('sh', ['-c', `${shell}; exec "$@"`, 'sh', process.execPath, COMMAND, 'collect', ...flags], {
    cwd,
  });
  const exited = once(child, 'close');
  const kill = async (signal = 'SIGKILL') => (child.kill(signal), (await exited)[0]);
  t.after(() => kill());
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (data) => (said[name] += data));
  await Promise.race([once(child.stdout, 'data'), exited]);
  if (!said.stdout) throw new Error(said.stderr);
  const url = said.stdout.trim();
  return { url, port: new URL(url).port, pid: child.pid, said, kill };
}

/** The whole lines of a collector's folder, copies included. */
export const storedRecords = (folder) =>
  readdirSync(folder)
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1))
    .map((line) => JSON.parse(line));

/** Waits until `check` gives something, and returns that. */
export async function until(check, seconds = 30) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(25)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Not within ${seconds} s: ${check}`);
}
