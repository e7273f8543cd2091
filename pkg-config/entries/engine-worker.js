// The engine's Worker. It is sent the module, then the settings, and then batches, each of which it answers.
import glue from 'glue:streamgauge-engine';
import { inflate } from './inflate.js';

/** @type {((json: string, bytes: Uint8Array) => string) | undefined} */
let step;
/** @type {WebAssembly.Module | undefined} */
let module;

addEventListener('message', async ({ data }) => {
  try {
    if (step) return postMessage(step(data[0], data[1]));
    if (module) return void (step = glue.start(data));
    module = await WebAssembly.compile(await inflate(data));
    glue.initSync({ module });
    postMessage(module);
  } catch (error) {
    postMessage({ error: String(error) });
  }
});
