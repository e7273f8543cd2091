import { installGauge } from '../../crate/js/gauge.js';

/** @type {typeof import('streamgauge').install} */
export const install = (options) => installGauge(async () => (await import('./engine.js')).loadEngine(), options);
