import { installGauge } from '../../crate/js/gauge.js';

/** @type {typeof import('streamgauge').install} */
export const install = (options) => installGauge(async (loader) => (await import('./engine.js')).load(loader), options);
