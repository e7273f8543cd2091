import { defineO200k } from './client.js';

export const o200k = defineO200k(async () => (await import('./o200k-source.js')).default);
