import glue from 'glue:streamgauge-site';
import wasm from 'wasm-gzip:streamgauge-site';
import { otlpOf } from '../../../addons/send/spans.js';
import { inflate } from '../../../pkg-config/entries/inflate.js';
import { loadScript } from './load-script.js';
import { storageFault } from './storage-fault.js';

const page = /** @type {any} */ (globalThis);
const shared = (page.streamgauge ??= {});
const instantiated = glue.default({ module_or_path: inflate(wasm) });

async function tokenizer() {
  if (!shared.o200k) await loadScript('streamgauge-tokenizer.js');
  return shared.o200k();
}

/** @type {(host: HTMLElement, root: HTMLElement, text: string) => Promise<{ free(): void }>} For lane.js. */
shared.mountLane = async (host, root, text) => {
  await instantiated;
  return glue.mountLane(host, root, text, tokenizer);
};

/** @param {string} records For the log's export. */
shared.otlpJson = (records) => JSON.stringify(otlpOf(JSON.parse(records)));

/** @param {HTMLElement} root */
async function start(root) {
  try {
    await instantiated;
  } catch (error) {
    root.replaceChildren(`This site needs WebAssembly, which did not start: ${error}`);
    return;
  }
  glue.mountSite(root, tokenizer, storageFault);
  // Loaded now, it does not compete with the first answer. Whatever needs it reports a failure.
  tokenizer()
    .then((loaded) => loaded.count(''))
    .catch(() => {});
}

const root = document.getElementById('streamgauge-site');
if (root) start(root);
