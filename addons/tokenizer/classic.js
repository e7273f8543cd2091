import { defineO200k } from './client.js';
import source from './o200k-source.js';

/** @type {any} */ ((globalThis).streamgauge ??= {}).o200k = defineO200k(async () => source);
