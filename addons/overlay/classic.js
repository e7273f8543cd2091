import { install } from 'streamgauge';
import { showOverlay } from './index.js';

const shared = /** @type {any} */ ((globalThis).streamgauge ??= {});
shared.showOverlay = showOverlay;

// After streamgauge.js, the page installs with its own options and shows the panel. Alone, this script does both.
if (!shared.install) {
  shared.install = install;
  showOverlay(install());
}
