import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launch } from './browser.js';
import { startServer } from './server.js';

export const APP = '<script src="/pages/app.js"></script>';

/** Keeps the engine in the page, and sets `window.engineMemory`. Wasm memory never shrinks, so its size afterwards is its peak. */
export const NOTE_MEMORY = `<script>
  delete window.Worker;
  const instantiate = WebAssembly.instantiate;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    window.engineMemory = made.instance.exports.memory;
    return made;
  };
</script>`;

/**
 * A server and a browser for the enclosing suite. `run` evaluates a function on a fresh page that has
 * the kit's script and pages/app.js.
 */
export function useBrowser(engine = 'chromium') {
  const context = {
    async run(scenario, argument, { body = '', ...options } = {}) {
      const page = await context.browser.open(context.server.page(APP + body, options));
      try {
        return await page.evaluate(scenario, argument);
      } finally {
        await page.close();
      }
    },
  };
  before(async () => {
    context.server = await startServer();
    context.browser = await launch(engine);
  });
  after(async () => {
    await context.browser?.close();
    context.server.close();
  });
  return context;
}

/** Asserts the fields that `expected` names. */
export function assertFields(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, actual?.[name]])), expected);
}

export function assertWithin(value, low, high, name = 'the value') {
  assert.ok(typeof value === 'number' && value >= low && value <= high, `${name} is ${value}, not ${low} to ${high}`);
}
