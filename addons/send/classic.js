import { send } from './index.js';

const page = /** @type {any} */ (globalThis);
(page.streamgauge ??= {}).send = send;
