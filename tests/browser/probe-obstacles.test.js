// What stands between `streamgauge probe` and an answer: logins, certificates, dialogs, slow starts and hangs.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { selfSigned } from '../support/certificate.js';
import { chatBody, newFolder, ONCE, pathOf, probe } from '../support/probe.js';
import { startServer } from '../support/server.js';
import { chatEvent, chatStream, paced, words } from '../support/streams.js';
import { assertWithin } from '../support/suite.js';

let server;
before(async () => (server = await startServer()));
after(() => server.close());

const model = () => server.stream(chatStream(words(12)));
const page = (body, options) => server.page(body, { kit: false, ...options });
const outcomes = ({ records }) => records.map(({ outcome }) => outcome);

/** A backend that answers `count` prompts, and hands the later ones to `other`. */
function failingAfter(count, other) {
  const works = model();
  return server.route((_, response) =>
    response.writeHead(307, { location: works.log.length < count ? works.url : other.url }).end(),
  );
}

describe('it gets an answer', { concurrency: 2 }, () => {
  it('with Basic credentials in the address, and prints neither them nor a share token', async () => {
    const backend = model();
    const expected = `Basic ${Buffer.from('ada:p@ss word').toString('base64')}`;
    const url = server.route(
      (request, response) =>
        request.headers.authorization === expected
          ? response.writeHead(200, { 'content-type': 'text/html' }).end(chatBody(backend.url))
          : response.writeHead(401, { 'www-authenticate': 'Basic realm="chat"' }).end(),
      '/share/tax-advice-x7Qp',
    );
    const result = await probe([url.replace('//', '//ada:p%40ss%20word@'), ...ONCE]);
    assert.deepEqual([result.status, outcomes(result)], [0, ['complete']], result.stderr);
    const written = [result.report, result.log].map((file) => readFileSync(file, 'utf8'));
    assert.doesNotMatch(result.stdout + result.stderr + written, /x7Qp|p%40ss|p@ss/);

    const refused = await probe([url.replace('//', '//ada:wrong@'), ...ONCE]);
    assert.match(refused.stderr, /share\/:id asks for a login.*user:password@host/);
  });

  for (const [name, early] of Object.entries({
    'loses the first prompt': 'event.preventDefault(); form.reset()',
    'lets the form reload the page': '',
  })) {
    it(`from an app that ${name} before it is ready, and asks once`, async () => {
      const backend = model();
      const url = page(`<main></main><form><input name="text" aria-label="Message"></form><script type="module">
        import { stream } from '/pages/probe/chat.js';
        const form = document.querySelector('form');
        form.onsubmit = (event) => {
          if (!sessionStorage.isReady) { sessionStorage.isReady = true; ${early}; return; }
          event.preventDefault();
          stream('${backend.url}', form.elements.text.value, document.querySelector('main'));
          form.reset();
        };
      </script>`);
      const result = await probe([url, ...ONCE, '--timeout', '30']);
      assert.deepEqual([result.status, outcomes(result), backend.log.length], [0, ['complete'], 1], result.stderr);
      assert.match(result.stderr, /nothing left the page/);
    });
  }

  it('from an app that asks for confirmation', async () => {
    const confirming = `<script>addEventListener('submit', (event) =>
      confirm('Send it?') || (event.preventDefault(), event.stopPropagation()), true)</script>`;
    const result = await probe([page(confirming + chatBody(model().url)), ...ONCE]);
    assert.deepEqual([result.status, outcomes(result)], [0, ['complete']], result.stderr);
    assert.match(result.stderr, /"Send it\?" It was answered with OK/);
  });

  it('from a server with a self-signed certificate, once it has said how', async (test) => {
    const secure = createServer(selfSigned(newFolder()), (...both) => server.httpServer.emit('request', ...both));
    await once(secure.listen(0, '127.0.0.1'), 'listening');
    test.after(() => secure.close().closeAllConnections());
    const url = `https://127.0.0.1:${secure.address().port}${pathOf(page(chatBody(model().url)))}`;
    const refused = await probe([url, ...ONCE]);
    assert.match(refused.stderr, /certificate .* was rejected .*--insecure/);
    assert.deepEqual([refused.status, (await probe([url, ...ONCE, '--insecure'])).status], [2, 0]);
  });

  it('with prompts that were saved as UTF-16', async () => {
    const [backend, file] = [model(), join(newFolder(), 'prompts.txt')];
    writeFileSync(file, Buffer.from('\ufeffWhy é?\r\n', 'utf16le'));
    await probe([page(chatBody(backend.url)), ...ONCE, '--prompts', file]);
    assert.equal(JSON.parse(backend.log[0].body).messages[0].content, 'Why é?');
  });
});

describe('a run that goes wrong is a failure in the log, with its cause', { concurrency: 2 }, () => {
  const assertFailed = (result, expected, cause) => {
    assert.match(result.stderr, cause);
    assert.deepEqual(
      [result.status, result.left, outcomes(result), existsSync(result.report)],
      [2, [], expected, true],
      result.stderr,
    );
    assert.equal(result.records.at(-1).perceived_ms, null);
  };

  it('a request that hangs after others were answered', async () => {
    const api = failingAfter(2, { url: server.route(() => {}) });
    const result = await probe([page(chatBody(api)), '--warmup', '0', '--timeout', '5', '--no-pictures']);
    assertFailed(
      result,
      ['complete', 'complete', 'error'],
      /Run 3 of 5: No answer ended within 5 s. The prompt was sent/,
    );
    assert.equal(result.records[2].endpoint, result.records[1].endpoint);
    assertWithin(result.records[2].end_ms, 5000, 10_000);
  });

  it('a warm-up that is refused', async () => {
    const api = server.stream({ status: 429, type: 'text/plain', steps: [[0, 'Slow down']] });
    const result = await probe([page(chatBody(api.url))]);
    assertFailed(result, ['error'], /Warm-up: .*429/);
    const report = readFileSync(result.report, 'utf8');
    assert.match(report, /Warm-up: .*429/);
    assert.doesNotMatch(report, /Run 1/);
  });

  it('a stream with no end', async () => {
    const api = server.stream({
      steps: paced(
        words(1200).map((content) => chatEvent({ content })),
        { gap: 50 },
      ),
    });
    const result = await probe([page(chatBody(api.url)), ...ONCE, '--timeout', '4']);
    assertFailed(result, ['error'], /still growing after 4 s.*output tokens/);
  });

  for (const [when, freeze] of Object.entries({
    'on Enter': 'freeze()',
    'a moment later': 'setTimeout(freeze, 150)',
  })) {
    it(`a tab that freezes ${when}, which is pictured`, async () => {
      const script = `<script>const freeze = () => { for (;;); }; addEventListener('submit', () => ${freeze})</script>`;
      const result = await probe([page(script + chatBody(model().url)), '--timeout', '4']);
      assertFailed(result, ['error'], /The page does not respond after 4 s/);
      assertWithin(result.records[0].end_ms, 4000, 9000);
      assert.equal(readFileSync(join(result.cwd, 'streamgauge-probe/failure.png'), 'latin1').slice(1, 4), 'PNG');
    });
  }

  it('the same words for every prompt, in an unknown format', async () => {
    const api = server.stream({
      type: 'application/json',
      headersAt: 300,
      steps: [[300, '{"said":"Sorry, something went wrong on our side."}']],
    });
    const url = page(`<main></main><form><input name="text" aria-label="Message"></form><script>
      const show = (text) => document.querySelector('main').appendChild(document.createElement('p')).append(text);
      document.forms[0].onsubmit = async (event) => {
        event.preventDefault();
        const body = JSON.stringify({ asked: event.target.text.value });
        show(event.target.text.value);
        event.target.reset();
        show((await (await fetch('${api.url}', { method: 'POST', body })).json()).said);
      };
    </script>`);
    const result = await probe([url, '--runs', '1', '--no-pictures', '--target', 'perceived_ms.p50=3000']);
    assertFailed(result, ['error'], /Every prompt got the same words: "Sorry, something went wrong/);
  });

  it('a signal while it waits', async () => {
    let arrive;
    const arrived = new Promise((resolve) => (arrive = resolve));
    const url = page(chatBody(failingAfter(1, { url: server.route(arrive) })));
    const result = await probe([url, '--warmup', '0'], { stopWith: arrived.then(() => 'SIGTERM') });
    assert.deepEqual([result.status, result.left, outcomes(result)], [130, [], ['complete', 'error']], result.stderr);
    assert.equal(result.records[1].error, 'Stopped by SIGTERM');
    const report = readFileSync(result.report, 'utf8');
    assert.match(report, /stopped after 1 of 5 runs/);
    assert.doesNotMatch(report, /backend.{1,6}s log/);
  });
});
