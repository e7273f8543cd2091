import { bundle } from './wasm.js';

export default async function playwright() {
  await bundle('playwright/index.js', 'npm/playwright.js', { platform: 'node', minify: false });
}
