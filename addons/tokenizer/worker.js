import glue from 'glue:streamgauge-tokenizer';
import wasm from 'wasm-gzip:streamgauge-tokenizer';
import { inflate } from '../../pkg-config/entries/inflate.js';

/** @type {Promise<unknown> | undefined} */
let instantiated;

// Every call waits for the same promise, so replies go out in the order of the calls.
addEventListener('message', async ({ data: { method, text } }) => {
  try {
    await (instantiated ??= glue.default({ module_or_path: inflate(wasm) }));
    postMessage({ result: (method === 'split' ? glue.split : glue.count)(text) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
});
