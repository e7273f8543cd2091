// The manual's recipes for Sentry and PostHog, with their real SDKs and this test's server in place of theirs.

import assert from 'node:assert/strict';
import { buffer } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { launchChromium } from '../support/browser.js';
import { until } from '../support/collector.js';
import { snippet } from '../support/manual.js';
import { startServer } from '../support/server.js';
import { chatStream, words } from '../support/streams.js';

const [server, browser] = await Promise.all([startServer(), launchChromium()]);
after(() => Promise.all([server.close(), browser.close()]));
const sdks = await server.bundle('other-tools.js');

/** Gives the list to which the bodies that are posted to these paths are added. */
function intake(...paths) {
  const bodies = [];
  const take = async (request, response) => (bodies.push(String(await buffer(request))), response.end('{}'));
  for (const path of paths) server.route(take, path);
  return bodies;
}

/** Runs a script in a chat page, asks a question that is answered and one that fails, and gives their records. */
async function askTwice(script) {
  const page = await browser.newPage();
  await page.route(
    (url) => url.origin !== server.origin,
    (route) => route.abort(),
  );
  await page.goto(
    server.page(`<button>Ask</button><main></main><script src="${sdks}"></script>
      <script>const gauge = streamgauge.install({ page: '/chat', keepText: true }); ${script}</script>`),
  );
  await page.evaluate(() => gauge.ready);
  const failure = {
    status: 503,
    type: 'application/json',
    steps: [[0, '{"error":{"message":"No: A private question"}}']],
  };
  for (const [index, reply] of [chatStream(words(10), { start: 200 }), failure].entries()) {
    await page.evaluate((url) => {
      document.querySelector('button').onclick = async () => {
        const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'A private question' }] });
        const text = await (await fetch(url, { method: 'POST', body })).text();
        document.querySelector('main').append(...[...text.matchAll(/"content":"(.*?)"/g)].map(([, piece]) => piece));
      };
    }, server.stream(reply).url);
    await page.click('button');
    await page.waitForFunction((count) => gauge.records().length === count, index + 1);
  }
  return page.evaluate(() => gauge.records());
}

test('Sentry gets the wait and the outcome as metrics', async () => {
  const bodies = intake('/api/1/envelope/');
  const [answered] = await askTwice(`Sentry.init({ dsn: 'http://key@' + location.host + '/1' });
    ${snippet('docs/production.md', 'Send to Sentry', 'js')}`);
  const metrics = () =>
    bodies.flatMap((body) => body.split('\n').flatMap((line) => JSON.parse(line || '{}').items ?? []));
  await until(() => metrics().length === 3);
  assert.ok(answered.perceived_ms > 200);
  assert.deepEqual(
    metrics().map(({ name, value, attributes }) => [name, value, attributes.outcome.value, attributes.page.value]),
    [
      ['chat.requests', 1, 'complete', '/chat'],
      ['chat.wait', answered.perceived_ms, 'complete', '/chat'],
      ['chat.requests', 1, 'error', '/chat'],
    ],
  );
  assert.doesNotMatch(bodies.join(), /private|"null"/);
});

test('PostHog gets an event for each record, with no text even under keepText', async () => {
  const bodies = intake('/e/', '/i/v0/e/');
  // PostHog passes over automated browsers unless it is told not to.
  const [answered] = await askTwice(`posthog.init('phc_test', {
      api_host: location.origin, opt_out_useragent_filter: true, disable_compression: true, autocapture: false,
      advanced_disable_flags: true, disable_external_dependency_loading: true, capture_pageview: false });
    ${snippet('docs/production.md', 'Send to PostHog', 'js')}`);
  const events = () => bodies.flatMap((body) => JSON.parse(body).batch ?? JSON.parse(body));
  await until(() => events().length === 2);
  assert.ok(answered.perceived_ms > 200);
  assert.deepEqual(
    events().map(({ event, properties }) => [event, properties.outcome, properties.status, properties.perceived_ms]),
    [
      ['chat_request', 'complete', 200, answered.perceived_ms],
      ['chat_request', 'error', 503, null],
    ],
  );
  assert.doesNotMatch(bodies.join(), /private/);
});
