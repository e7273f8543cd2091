// The app's address. Its user info, its query and any part of its path may be a credential.
import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { refuse } from '../arguments.js';
import wasm from '../wasm.js';

/** @typedef {ReturnType<typeof addressOf>} Address */

/** @param {string} given As a person would type it, perhaps with no scheme. */
export function addressOf(given) {
  const isLocal = /^(localhost|[\d.]+|\[[^\]]*\])(?![\w.-])|^[^/]*:\d/.test(given.replace(/^[^/]*@/, ''));
  const text = given.includes('://') ? given : `${isLocal ? 'http' : 'https'}://${given}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.protocol.match(/^https?:$/)) return refuse('That is not an http or https address.');
  const [username, password] = [url.username, url.password].map((part) => unescape(part));
  // Left in the address, they would make each relative `fetch` of the app's throw.
  Object.assign(url, { username: '', password: '' });
  return { url, credentials: username || password ? { username, password, origin: url.origin } : undefined };
}

/** @type {(url: URL | string) => string} An address as a record would keep it. */
export const shown = (url) => wasm.scrubAddress(String(url));

/** @param {URL} url Two builds may differ only in their query, which may be a secret, so it is named by a short hash. */
export const titleOf = (url) =>
  shown(url) + (url.search && ` (query ${createHash('sha256').update(url.search).digest('hex').slice(0, 4)})`);

/** @param {unknown} error Playwright's message, less the name of the call, its log, and what is private in an address. */
export const firstLine = (error) =>
  /** @type {Error} */ (error).message
    .split('\n')[0]
    .replace(/^\w+\.\w+: (Error: )?/, '')
    .replace(/\b(https?|wss?):\/\/[^\s"]*[^\s".,:]/g, shown);
