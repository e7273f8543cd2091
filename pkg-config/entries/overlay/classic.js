import { installGauge } from '../../../crate/js/gauge.js';
import { load } from '../engine.js';
import { showOverlay } from './index.js';

const shared = (/** @type {any} */ (globalThis).streamgauge ??= {});
shared.showOverlay = showOverlay;

// After streamgauge.js, the page installs with its own options and shows the panel. Alone, this script does both.
if (!shared.install) {
  /** @type {typeof import('streamgauge').install} */
  shared.install = (options) => installGauge(load, options);
  showOverlay(shared.install());
}
