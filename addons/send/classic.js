import { send } from './index.js';

/** @type {any} */ ((globalThis).streamgauge ??= {}).send = send;
