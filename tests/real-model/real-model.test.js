import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { assertFiveAnswers, installPackage, probe } from '../support/probe.js';
import { ROOT } from '../support/server.js';
import { button, closeSite, openSite, recordsOf } from '../support/site.js';
import { assertFields, assertWithin } from '../support/suite.js';
import { MODEL, startLlamaCpp, startOllama } from './servers.js';

const QUESTION = 'Explain in a few paragraphs why the sky is blue.';
const FIGURES = [
  'format',
  'visibility',
  'first_answer_ms',
  'first_visible_ms',
  'output_tokens',
  'token_source',
  'decode_tps',
  'visible_tps',
  'server',
  'delivery',
];
const figuresOf = (record) =>
  JSON.stringify({
    ...Object.fromEntries(FIGURES.map((name) => [name, record[name]])),
    findings: record.findings.map(({ kind }) => kind),
  });

/** Keeps a copy of the chat's body beneath the kit, for a ground truth that the kit has no part in. */
function keepBody() {
  const native = fetch;
  window.fetch = async (...args) => {
    const response = await native(...args);
    if (response.headers.get('content-type')?.includes('ndjson')) window.body = response.clone().text();
    return response;
  };
}

describe('a real model', () => {
  let browser;
  let ollama;
  before(async () => ([browser, ollama] = await Promise.all([launchChromium(), startOllama()])));
  after(() => Promise.all([browser.close(), ollama.close()]));

  async function askDemo(test, upstream, query = '') {
    const demo = await startDemo({ upstream, model: MODEL });
    test.after(() => demo.close());
    const page = await openSite(browser, 'about:blank');
    await page.addInitScript(keepBody);
    await page.goto(`${demo.url}#/chat${query}`);
    await page.getByLabel('Message').fill(QUESTION);
    await recordsOf(page, 1, () => button(page, 'Send').click());
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download JSONL').click()]);
    const record = JSON.parse(await readFile(await download.path(), 'utf8'));
    const body = await page.evaluate(() => window.body);
    const notices = await page.locator('.reply .notice').allTextContents();
    await closeSite(page);
    test.diagnostic(figuresOf(record));
    assertFields(record, { model: MODEL, outcome: 'complete', visibility: 'seen', token_source: 'usage' });
    assertWithin(record.first_visible_ms, record.first_answer_ms, record.end_ms);
    return { record, body, notices };
  }

  it("has a decode_tps within 5% of the rate by Ollama's own timestamps", async (test) => {
    const { record, body } = await askDemo(test, `${ollama.url}/api/chat`);
    const lines = body
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const moments = lines.filter(({ message }) => message.content).map((line) => Date.parse(line.created_at));
    // Ollama writes a line for each token.
    const truth = (1000 * (moments.length - 1)) / (moments.at(-1) - moments[0]);
    test.diagnostic(`By Ollama's timestamps: ${truth.toFixed(2)} tokens/s over ${moments.length} lines`);
    assertFields(record, { format: 'ollama', output_tokens: lines.at(-1).eval_count });
    assertWithin(record.decode_tps / truth, 0.95, 1.05, 'the ratio of the rates');
  });

  it("is measured through Ollama's OpenAI-compatible endpoint", async (test) => {
    assert.equal((await askDemo(test, ollama.url)).record.format, 'openai-chat');
  });

  it("is relayed from llama.cpp's server, and its token limit is told", async (test) => {
    const llamaCpp = await startLlamaCpp(ollama.weights);
    test.after(() => llamaCpp.close());
    const { record, notices } = await askDemo(test, llamaCpp.url, '?tokens=12');
    assertFields(record, { format: 'openai-chat', finish_reason: 'length', output_tokens: 12 });
    assert.match(notices.join(), /token limit/);
  });

  it("is measured in llama.cpp's own chat page, unmodified", async (test) => {
    const llamaCpp = await startLlamaCpp(ollama.weights);
    test.after(() => llamaCpp.close());
    const page = await browser.newPage();
    await page.addInitScript(
      `${await readFile(join(ROOT, 'dist/streamgauge.js'), 'utf8')};streamgauge.install({ keepText: true })`,
    );
    await page.goto(llamaCpp.url);
    const box = page.locator('textarea');
    await box.fill(QUESTION);
    const [record] = await recordsOf(page, 1, () => box.press('Enter'));
    test.diagnostic(figuresOf(record));
    assertFields(record, { format: 'openai-chat', model: MODEL, outcome: 'complete', visibility: 'seen' });
    assert.match(record.text.prompt, /why the sky is blue/);
    assert.equal(typeof record.input_delay_ms, 'number');
    assert.equal(record.timeline.visible.at(-1)[1], record.answer_chars);
    assertWithin(record.decode_tps / record.server.decode_tps, 0.9, 1.1, "the ratio to the server's own rate");
  });

  it("is probed in llama.cpp's page by the packed command", async (test) => {
    const llamaCpp = await startLlamaCpp(ollama.weights);
    test.after(() => llamaCpp.close());
    const result = await probe([llamaCpp.url], installPackage());
    test.diagnostic(result.stdout);
    assertFiveAnswers(result);
    for (const record of result.records) assertFields(record, { format: 'openai-chat', model: MODEL });
  });
});
