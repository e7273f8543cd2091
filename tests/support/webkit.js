// WebKitGTK has no headless mode, so its WebDriver runs under a virtual X server.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const START_TIMEOUT_MS = 30_000;
const SCRIPT_TIMEOUT_MS = 120_000;

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function launchWebKit() {
  const children = [];
  const start = async (program, args, options) => {
    const child = spawn(program, args, { detached: true, ...options });
    await once(child, 'spawn');
    children.unshift(child);
    return child;
  };
  const stop = () => {
    process.off('exit', stop);
    // Each leads a process group, which holds the browser and its helpers too.
    for (const child of children.splice(0)) if (child.exitCode === null) process.kill(-child.pid);
  };
  process.on('exit', stop);

  const port = await freePort();
  async function command(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }

  let session;
  try {
    const xArgs = ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp'];
    const xvfb = await start('Xvfb', xArgs, { stdio: ['ignore', 'pipe', 'ignore'] });
    const [display] = await once(xvfb.stdout, 'data', { signal: AbortSignal.timeout(START_TIMEOUT_MS) });
    // Without a GPU, compositing in software takes several frames' time.
    const env = { ...process.env, DISPLAY: `:${String(display).trim()}`, WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
    await start('WebKitWebDriver', [`--port=${port}`], { env, stdio: 'ignore' });
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (Date.now() < deadline && !(await command('GET', '/status').catch(() => false))) await sleep(50);
    const capabilities = { alwaysMatch: { timeouts: { script: SCRIPT_TIMEOUT_MS } } };
    session = `/session/${(await command('POST', '/session', { capabilities })).sessionId}`;
  } catch (error) {
    stop();
    throw error;
  }

  async function evaluate(fn, argument) {
    // As text, since the driver's own conversion drops and rounds values.
    const script = `const done = arguments[1];
      Promise.resolve(JSON.parse(arguments[0]).argument).then(${fn}).then(
        (value) => done(JSON.stringify({ value })),
        (error) => done(JSON.stringify({ error: error + '\\n' + error?.stack })));`;
    const args = [JSON.stringify({ argument })];
    const { value, error } = JSON.parse(await command('POST', `${session}/execute/async`, { script, args }));
    if (error) throw new Error(error);
    return value;
  }

  const go = (url) => command('POST', `${session}/url`, { url });
  return {
    async open(url) {
      await go(url);
      return { evaluate, close: () => go('about:blank') };
    },
    close: () => command('DELETE', session).finally(stop),
  };
}
