import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { COMMAND } from './logs.js';

/** Runs `streamgauge model` with these flags. `url` lacks the /v1. */
export async function startSimulatedModel(...flags) {
  const child = spawn(process.execPath, [COMMAND, 'model', ...flags]);
  const exited = once(child, 'close');
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (data) => (said[name] += data));
  await Promise.race([once(child.stdout, 'data'), exited]);
  if (!said.stdout) throw new Error(said.stderr);
  return { url: said.stdout.trim(), pid: child.pid, said, close: () => (child.kill(), exited) };
}
