import { defineO200k } from './client.js';
import source from './o200k-source.js';

const page = /** @type {any} */ (globalThis);
(page.streamgauge ??= {}).o200k = defineO200k(async () => source);
