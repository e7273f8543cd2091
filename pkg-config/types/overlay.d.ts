import type { Gauge } from './index.js';

/**
 * Shows a live panel with the latest answer's wait, timings, rates and verdict, and buttons that save the log.
 * Returns the function that removes it. Without a DOM it does nothing.
 */
export function showOverlay(gauge: Gauge): () => void;
