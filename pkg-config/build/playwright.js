import { bundle } from './wasm.js';

export default async function playwright() {
  await bundle('addons/playwright/index.js', 'npm/playwright.js', { platform: 'node', minify: false });
}
