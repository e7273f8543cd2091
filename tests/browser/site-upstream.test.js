// The chat, with an upstream that misbehaves.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchHeadlessShell } from '../support/browser.js';
import { startDemo } from '../support/demo.js';
import { scratchFolder } from '../support/logs.js';
import { startServer } from '../support/server.js';
import { ask, button, closeSite, lastVerdict, openSite, recordsOf } from '../support/site.js';
import { CHAT_ENDING, chatEvent, chatStream, paced, sse, words } from '../support/streams.js';

const PATH = '/v1/chat/completions';
const HALF = words(12).map((content) => chatEvent({ content }));

let browser, server, demo, page;
before(async () => {
  [browser, server] = await Promise.all([launchHeadlessShell(), startServer()]);
  demo = await startDemo({ upstream: server.origin, model: 'real-model' });
  page = await openSite(browser, demo.url);
});
after(() => closeSite(page).finally(() => Promise.all([demo.close(), server.close(), browser.close()])));

const lastReply = () => page.locator('.reply').last();
const kinds = (record) => record.findings.map((finding) => finding.kind);

for (const [what, answer] of [
  ['never answers', () => server.route(() => {}, PATH)],
  ['sends headers only', () => server.stream({ end: 'hang' }, PATH)],
  ['goes silent in mid-answer', () => server.stream({ steps: paced(HALF), end: 'hang' }, PATH)],
]) {
  test(`a model that ${what} gets a count of the wait, a notice and a finding`, async () => {
    answer();
    await page.getByLabel('Message').fill('Hello');
    const [record] = await recordsOf(page, 1, async () => {
      await page.keyboard.press('Enter');
      await lastReply().getByText('Nothing is arriving').waitFor();
      assert.match(await lastReply().locator('.activity').textContent(), /^Waiting, \d+ s$/);
      await button(page, 'Stop').click();
    });
    assert.deepEqual([record.outcome, kinds(record)], ['aborted', ['no-response']]);
    assert.match(await page.locator('.verdict').textContent(), /went silent|silent backend cannot be told/);
  });
}

test('an ending or an error is shown at once, though the connection stays open', async () => {
  for (const [last, outcome, told] of [
    [CHAT_ENDING, 'complete', []],
    [sse({ error: { message: 'Overloaded' } }), 'error', ['Overloaded']],
  ]) {
    const { log } = server.stream({ steps: paced([...HALF, last]), end: 'hang' }, PATH);
    const record = await ask(page);
    assert.equal(record.outcome, outcome);
    assert.ok(!kinds(record).includes('idle-timeout'));
    assert.deepEqual(await lastReply().locator('.notice').allTextContents(), told);
    assert.notEqual(await lastVerdict(page), 'measuring');
    assert.ok(await log[0].closedEarly);
  }
});

test('a refusal is shown, and so is the reason for half an answer', async () => {
  const refusal = ['I cannot', ' help with', ' that.'].map((text) => chatEvent({ content: null, refusal: text }));
  for (const [events, reason, text, told, verdict] of [
    [refusal, 'refusal', 'I cannot help with that.', /refused/, 'filtered'],
    [HALF, 'content_filter', words(12).join(''), /content filter/, 'filtered'],
    [HALF, 'length', words(12).join(''), /token limit/, 'cut short'],
  ]) {
    server.stream({ steps: paced([...events, chatEvent({}, reason) + sse('[DONE]')]) }, PATH);
    await ask(page);
    assert.equal((await lastReply().locator('.answer').textContent()).trim(), text);
    assert.match(await lastReply().locator('.notice').textContent(), told);
    assert.equal(await lastVerdict(page), verdict);
  }
});

test('what an upstream says in place of a stream is told in its own words', async () => {
  for (const [status, type, body, told] of [
    [200, 'application/json', '{"error":{"message":"You have no credit."}}', /200 OK\. You have no credit\./],
    [
      502,
      'text/html',
      '<html><head><title>Down</title></head><body><h1>Down</h1><p>Back &amp; forth</p></body></html>',
      /Gateway\. Down Back & forth \(/,
    ],
  ]) {
    server.stream({ status, type, steps: [[0, body]] }, PATH);
    assert.equal((await ask(page)).outcome, 'error');
    assert.match(await lastReply().getByRole('alert').textContent(), told);
  }
});

test('the relay speaks HTTPS to a server that the system trusts, and to no other', async (t) => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const subject = [
    '-subj',
    '/CN=test',
    '-addext',
    'subjectAltName=IP:127.0.0.1',
    '-addext',
    'basicConstraints=CA:FALSE',
  ];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'pipe',
  });
  const { log } = server.stream(chatStream(words(30)), PATH);
  const secure = createServer({ key: readFileSync(key), cert: readFileSync(cert), noDelay: true }, (...exchange) =>
    server.httpServer.emit('request', ...exchange),
  );
  await once(secure.listen(0, '127.0.0.1'), 'listening');
  t.after(() => (secure.closeAllConnections(), secure.close()));

  async function askWith(env) {
    const relay = await startDemo({
      upstream: `https://127.0.0.1:${secure.address().port}`,
      model: 'm',
      key: 'sk-0123456789',
      env,
    });
    const chat = await openSite(browser, relay.url);
    const withNotices = async (record) => ({ ...record, notices: await chat.locator('.notice').allTextContents() });
    return ask(chat)
      .then(withNotices)
      .finally(() => closeSite(chat).finally(relay.close));
  }
  assert.match((await askWith({})).notices.join(), /certificate/i);
  assert.equal(log.length, 0);
  const record = await askWith({ SSL_CERT_FILE: cert });
  assert.deepEqual([record.outcome, record.answer_chars], ['complete', words(30).join('').length]);
  assert.equal(log[0].headers.authorization, 'Bearer sk-0123456789');
});
