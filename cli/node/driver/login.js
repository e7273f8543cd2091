// A saved login is Playwright's storage state, with the sessionStorage that Playwright leaves out.
import { closeSync, fchmodSync, openSync, writeFileSync } from 'node:fs';
import { readText } from '../text-file.js';

/**
 * @typedef {import('playwright-core').BrowserContext} Context
 * @typedef {Record<string, Record<string, string>>} SessionStorage The items of each origin.
 */

const SNAPSHOT_EVERY_MS = 300;

/** @param {string} file */
export function readLogin(file) {
  const json = readText('--login', file);
  try {
    const { cookies = [], origins = [], sessionStorage = {} } = JSON.parse(json);
    if (Array.isArray(cookies) && Array.isArray(origins)) return { state: { cookies, origins }, sessionStorage };
  } catch {
    // The parser's message would quote the file, which holds credentials.
  }
  throw new Error(`--login ${file}: this is not a saved login. Make one with probe --save-login.`);
}

/** @type {(context: Context, saved: SessionStorage) => Promise<void>} */
export const restoreSessionStorage = async (context, saved) => {
  // Each origin has its own script, which holds no other origin's items.
  for (const [origin, items] of Object.entries(saved)) {
    await context.addInitScript(
      (own) => {
        // After a reload the tab still has its items, and the app may have renewed them.
        if (self.origin !== own.origin || sessionStorage.length > 0) return;
        for (const [key, value] of Object.entries(own.items)) sessionStorage.setItem(key, value);
      },
      { origin, items },
    );
  }
};

/**
 * Follows a person's login, and gives the function that saves it.
 * @param {Context} context
 */
export function followLogin(context) {
  /** @type {SessionStorage} */
  const sessions = {};
  const snapshot = () =>
    Promise.allSettled(
      context
        .pages()
        .flatMap((page) => page.frames())
        .map(async (frame) => {
          const [origin, items] = await frame.evaluate(() => [self.origin, Object.entries(sessionStorage)]);
          sessions[String(origin)] = Object.fromEntries(/** @type {string[][]} */ (items));
        }),
    );
  // sessionStorage goes with its tab, so it cannot be read once the window is closed.
  const timer = setInterval(snapshot, SNAPSHOT_EVERY_MS).unref();

  /** @param {string} file */
  return async function save(file) {
    clearInterval(timer);
    const state = await context.storageState({ indexedDB: true }).catch((error) => {
      throw new Error('The browser quit before the login was saved. Close only its window, or press Ctrl-C here.', {
        cause: error,
      });
    });
    const descriptor = openSync(file, 'w', 0o600);
    // A file that was there already has kept its own mode.
    fchmodSync(descriptor, 0o600);
    writeFileSync(descriptor, JSON.stringify({ ...state, sessionStorage: sessions }));
    closeSync(descriptor);
  };
}
