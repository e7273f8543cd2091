import { installGauge } from '../../crate/js/host/gauge.js';

/** @type {typeof import('streamgauge').install} */
export const install = (options) =>
  installGauge(async (mayUseWorker) => (await import('./engine.js')).load(mayUseWorker), options);
