// The token estimate's error against o200k_base. Its costs were fitted on none of these texts.
// The English is from the AI SDK's manual, the code from Express and Zod, and the Chinese from TypeScript's and axe-core's messages.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { launch } from '../support/browser.js';
import { ROOT, startServer } from '../support/server.js';

const SAMPLES = 100;
const MODULES = join(ROOT, 'tests/node_modules');

const read = (path) => readFileSync(join(MODULES, path), 'utf8');
const readAll = (folder, pattern) =>
  readdirSync(join(MODULES, folder), { recursive: true })
    .filter((path) => pattern.test(path))
    .toSorted()
    .map((path) => read(join(folder, path)))
    .join('\n');
const strings = (json) => (typeof json === 'string' ? [json] : Object.values(json).flatMap(strings));
const paragraphs = (markdown) =>
  markdown.split('\n\n').filter((text) => /^[A-Z][^<]{150,}$/.test(text) && !text.includes(']('));

// Each with the characters in a sample, which is then some 250 tokens long.
const TEXTS = {
  English: [paragraphs(readAll('ai/docs', /\.mdx$/)).join('\n\n'), 1200],
  code: [readAll('express/lib', /\.js$/) + readAll('zod/src/v4/core', /^[^/]+\.ts$/), 1000],
  Chinese: [
    ['typescript/lib/zh-cn/diagnosticMessages.generated.json', 'axe-core/locales/zh_CN.json']
      .flatMap((path) => strings(JSON.parse(read(path))))
      .join('\n'),
    400,
  ],
};

const encoding = getEncoding('o200k_base');
const [server, browser] = await Promise.all([startServer(), launch('chromium')]);
const page = await browser.open(server.page());

function errors(estimates, counts) {
  const signed = estimates.map((estimate, index) => (100 * estimate) / counts[index] - 100);
  const sizes = signed.map(Math.abs).toSorted((a, b) => a - b);
  const mean = (values) => Number((values.reduce((sum, value) => sum + value) / values.length).toFixed(1));
  return { bias: mean(signed), mean: mean(sizes), p95: mean([sizes[Math.ceil(sizes.length * 0.95) - 1]]) };
}

const rows = {};
for (const [name, [text, length]] of Object.entries(TEXTS)) {
  const count = Math.min(SAMPLES, Math.floor(text.length / length));
  const stride = Math.floor(text.length / count);
  const samples = Array.from({ length: count }, (_, index) => text.slice(index * stride, index * stride + length));
  const estimates = await page.evaluate(async (answers) => {
    const gauge = streamgauge.install();
    await gauge.ready;
    const estimate = (answer, index) =>
      new Promise((resolve) => {
        const model = `sample ${index}`;
        const stop = gauge.onRecord((record) => record.model === model && (stop(), resolve(record.answer_tokens)));
        gauge.begin({ model }).push({ answer, end: 'complete' });
      });
    return Promise.all(answers.map(estimate));
  }, samples);
  const counts = samples.map((sample) => encoding.encode(sample, [], []).length);
  const { bias, mean, p95 } = errors(estimates, counts);
  const naive = errors(
    samples.map(() => length / 4),
    counts,
  ).mean;
  rows[name] = { samples: count, 'bias %': bias, 'mean %': mean, 'p95 %': p95, 'mean % of characters / 4': naive };
}
console.table(rows);
server.close();
await browser.close();
