import { installGauge } from '../../crate/js/host/gauge.js';
import { load } from './engine.js';

/** @type {typeof import('streamgauge').install} */
const install = (options) => installGauge(load, options);

// The companion scripts add to the same object, in any order.
const page = /** @type {any} */ (globalThis);
Object.assign((page.streamgauge ??= {}), { install });
