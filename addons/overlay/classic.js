import { install } from 'streamgauge';
import { showOverlay } from './index.js';

const page = /** @type {any} */ (globalThis);
const shared = (page.streamgauge ??= {});
shared.showOverlay = showOverlay;

// After streamgauge.js, the page installs with its own options and shows the panel. Alone, this script does both.
if (!shared.install) {
  shared.install = install;
  showOverlay(install());
}
