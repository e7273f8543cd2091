// `streamgauge origin` behind a chain of real software, and `streamgauge path` to test it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { COMMAND } from '../logs.js';
import { startProxy } from './proxies.js';

export async function startOrigin(...flags) {
  const child = spawn(process.execPath, [COMMAND, 'origin', ...flags], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [url] = await once(createInterface(child.stdout), 'line', { signal: AbortSignal.timeout(60_000) });
  return { url, port: Number(new URL(url).port), close: () => child.kill() };
}

/** Without blocking, since the servers under test may be in this process. */
export async function runPath(args, options) {
  const child = spawn(process.execPath, [COMMAND, 'path', ...args], options);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** Starts each `[software, lines]` in front of the one before, runs `path` on the origin and all of them, and stops them. */
export async function testChain(origin, hops, flags = ['--format', 'json']) {
  const started = [];
  try {
    for (const [software, lines] of hops) started.push(await startProxy(software, lines, started.at(-1) ?? origin));
    const urls = [origin, ...started].map(({ port }) => `http://127.0.0.1:${port}/chat`);
    return { urls, ...(await runPath([...urls, ...flags])) };
  } finally {
    await Promise.all(started.map((proxy) => proxy.close()));
  }
}
