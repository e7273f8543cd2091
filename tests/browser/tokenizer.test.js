import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { getEncoding } from 'js-tiktoken';
import { launchHeadlessShell } from '../support/browser.js';
import { ROOT, startServer } from '../support/server.js';
import { chatStream } from '../support/streams.js';

const SAMPLES = {
  empty: '',
  prose: "It's 1,234.50 km; they'll   arrive at 9:05.\r\n\r\n\tWON'T they? Ein schöner Tag, n’est-ce pas — «да».",
  code: readFileSync(join(ROOT, 'crate/src/record/mod.rs'), 'utf8'),
  cjk: '流式输出让读者更早看到答案。鑫燚𠮷野家でお昼を食べました。스트리밍은 빠릅니다.',
  emoji: '👩‍👩‍👧‍👦 🏳️‍🌈🇯🇵 👍🏽🫠 e\u0301',
  special: 'a<|endoftext|>b <|endofprompt|> <|im_start|>user',
  marks: '\ufeff\0 start',
};
const CLASSIC = '<script src="/dist/streamgauge-tokenizer.js"></script>';

const independent = getEncoding('o200k_base');
const encode = (text) => independent.encode(text, [], []);
const [server, browser] = await Promise.all([startServer(), launchHeadlessShell()]);
after(() => Promise.all([server.close(), browser.close()]));

async function open(body, options) {
  const page = await browser.newPage();
  const seen = { requests: [], errors: [] };
  page.on('request', (request) => seen.requests.push(request.url()));
  page.on('pageerror', (error) => seen.errors.push(error));
  await page.goto(server.page(body, options));
  return { page, ...seen };
}

const ANSWER = ['Straße', ' 流式', ' antidisestablishmentarianism', ' 🫠'];
const recordOfAnswer = (page) =>
  page.evaluate(
    async (url) => {
      const gauge = streamgauge.install({ tokenizer: streamgauge.o200k() });
      const record = new Promise((resolve) => gauge.onRecord(resolve));
      const body = await (await fetch(url)).text();
      for (const [, text] of body.matchAll(/"content":"(.*?)"/g)) document.body.append(text);
      return record;
    },
    server.stream(chatStream(ANSWER, { usage: false })).url,
  );

const { page } = await open(CLASSIC);

test('counts equal those of js-tiktoken', async () => {
  const texts = Object.values(SAMPLES);
  const counts = await page.evaluate((all) => Promise.all(all.map(streamgauge.o200k().count)), texts);
  assert.deepEqual(
    counts,
    texts.map((text) => encode(text).length),
  );
});

test('split gives a string for each token, and cuts no character', async () => {
  for (const [name, text] of Object.entries(SAMPLES)) {
    const pieces = await page.evaluate((sample) => streamgauge.o200k().split(sample), text);
    assert.equal(pieces.join(''), text, name);
    assert.equal(pieces.length, encode(text).length, name);
    if (name === 'prose')
      assert.deepEqual(
        pieces,
        encode(text).map((token) => independent.decode([token])),
      );
    if (name === 'emoji') assert.ok(pieces.includes(''));
  }
});

test('a million equal characters are counted', async () => {
  // js-tiktoken takes quadratic time on a run, so the right count is scaled up from a short one.
  const [short, long] = [256, 2 ** 20];
  for (const character of [' ', '\n', 'a', '=']) {
    const count = await page.evaluate(([c, n]) => streamgauge.o200k().count(c.repeat(n)), [character, long]);
    assert.equal(count, encode(character.repeat(short)).length * (long / short), JSON.stringify(character));
  }
});

test('what is not a string is refused, and the tokenizer goes on', async () => {
  await assert.rejects(
    page.evaluate(() => streamgauge.o200k().count(7)),
    /count\(\) takes a string, not number/,
  );
  assert.equal(await page.evaluate(() => streamgauge.o200k().count('\ud83d')), encode('\ufffd').length);
});

test('a record without usage is counted by the tokenizer', async () => {
  const record = await recordOfAnswer(page);
  assert.deepEqual([record.output_tokens, record.token_source], [encode(ANSWER.join('')).length, 'o200k_base']);
});

test('the module fetches its vocabulary on first use, and nothing else', async () => {
  const { page: fresh, requests } = await open('', { kit: false });
  const scripts = () => requests.filter((url) => url.includes('/dist/')).map((url) => url.split('/').pop());
  await fresh.evaluate(async () => void (window.tokenizer = (await import('/dist/npm/tokenizer.js')).o200k()));
  assert.deepEqual(scripts(), ['tokenizer.js']);
  assert.equal(await fresh.evaluate(() => tokenizer.count('Hello there')), 2);
  assert.deepEqual(scripts(), ['tokenizer.js', 'o200k-source.js']);
});

test('where Workers are forbidden, count rejects and the record has an estimate', async () => {
  const { page: strict, errors } = await open(CLASSIC, { headers: { 'content-security-policy': "worker-src 'none'" } });
  await assert.rejects(
    strict.evaluate(() => streamgauge.o200k().count('Hi')),
    /worker-src blob:/,
  );
  const record = await recordOfAnswer(strict);
  assert.equal(record.token_source, 'estimate');
  assert.ok(record.output_tokens > 0);
  assert.deepEqual(errors, []);
});

test('under Trusted Types it needs only the policy that the manual names', async () => {
  const headers = { 'content-security-policy': "require-trusted-types-for 'script'; trusted-types streamgauge" };
  const { page: strict, errors } = await open(CLASSIC, { headers });
  assert.equal((await recordOfAnswer(strict)).token_source, 'o200k_base');
  assert.deepEqual(errors, []);
});
