// The engine's chunk: the Wasm module, and the source of the Worker that runs it.
import glue from 'glue:streamgauge-engine';
import wasm from 'wasm-gzip:streamgauge-engine';
import { outsideApp } from '../../crate/js/host/zone.js';
import { inflate } from './inflate.js';

/** @returns {Promise<{ worker: Worker, module: WebAssembly.Module }>} The Worker compiles the module for both threads. */
function startWorker() {
  return new Promise((resolve, reject) => {
    const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
    const worker = new Worker(url, { name: 'streamgauge' });
    /** @param {any} event */
    function settle(event) {
      // An error that nobody cancels goes on to the page's own handler.
      event.preventDefault();
      URL.revokeObjectURL(url);
      if (event.data instanceof WebAssembly.Module) return resolve({ worker, module: event.data });
      worker.terminate();
      reject(event);
    }
    for (const type of ['message', 'messageerror', 'error']) worker.addEventListener(type, settle, { once: true });
    worker.postMessage(wasm);
  });
}

/** @type {import('../../crate/js/host/channel.js').LoadEngine} */
export async function load(mayUseWorker) {
  // A Content Security Policy may forbid the Worker.
  const started = mayUseWorker && (await outsideApp(startWorker).catch(() => undefined));
  if (started) return { worker: started.worker, inline: () => (glue.initSync({ module: started.module }), glue) };
  await glue.default({ module_or_path: await inflate(wasm) });
  return { inline: () => glue };
}
