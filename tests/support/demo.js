// Runs the demo's stream server for a test.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
let binary;

function build() {
  const output = execFileSync('cargo', ['build', '-q', '-p', 'streamgauge-server', '--message-format=json'], {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .findLast((message) => message.executable).executable;
}

/**
 * Starts the server on a free port. It serves dist/site, if that is built.
 * Returns its `url`, which ends in a slash, and `close()`.
 */
export async function startDemo({ upstream, model, key = '', args = [], env } = {}) {
  binary ??= build();
  const relay = upstream ? ['--upstream', upstream, '--model', model] : [];
  const server = spawn(binary, ['--port', '0', ...relay, ...args], {
    cwd: root,
    env: { ...process.env, STREAMGAUGE_API_KEY: key, ...env },
  });
  const stop = () => server.kill();
  process.once('exit', stop);
  let complaints = '';
  server.stderr.on('data', (text) => {
    complaints += text;
  });
  const closed = once(server, 'close');
  const url = await Promise.race([
    once(createInterface({ input: server.stdout }), 'line').then(([line]) => line),
    closed.then(() => {
      throw new Error(`The demo server did not start: ${complaints}`);
    }),
  ]);
  return {
    url,
    async close() {
      process.off('exit', stop);
      stop();
      await closed;
    },
  };
}
