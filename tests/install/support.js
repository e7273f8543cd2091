import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { after } from 'node:test';
import { ROOT } from '../support/server.js';

/** The committed HEAD, as a user would name it. */
export const GIT_URL = `file://${ROOT.replace(/\/$/, '')}`;
export const HEAD = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: ROOT, encoding: 'utf8' }).trim();

/** A copy of a folder here, outside the checkout, and the way to run a program in it. */
export function copyOutside(name) {
  const folder = mkdtempSync(join(tmpdir(), 'streamgauge-install-'));
  after(() => rmSync(folder, { recursive: true }));
  cpSync(join(ROOT, 'tests/install', name), folder, { recursive: true });
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  return { folder, env, run };
}

/** Serves a folder's files under a path of its own, and returns that URL. */
export function serveFolder(server, folder) {
  const types = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
  const prefix = `/${randomUUID()}`;
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => types[extname(name)])) {
    const send = (_, response) =>
      response.writeHead(200, { 'content-type': types[extname(file)] }).end(readFileSync(join(folder, file)));
    server.route(send, `${prefix}/${file}`);
  }
  return server.origin + prefix;
}
