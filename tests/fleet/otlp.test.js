// A page's span through rotel, a real OpenTelemetry collector, and read back from what that exports.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { request as forward } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import definitions from 'otlp-protobuf/build/src/generated/root.js';
import { launchChromium } from '../support/browser.js';
import { until } from '../support/collector.js';
import { FLEET_TOOLS } from '../support/databases.js';
import { samplePath, streamgauge } from '../support/logs.js';
import { snippet } from '../support/manual.js';
import { startServer } from '../support/server.js';
import { chatStream, words } from '../support/streams.js';

const Exported = definitions.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Puts rotel behind the server's /v1/traces, and gives the list to which the spans that it exports are added. */
async function startRotel(t, server) {
  const spans = [];
  const sink = server.route(async (request, response) => {
    const exported = Exported.decode(gunzipSync(await buffer(request)));
    for (const { resource, scopeSpans } of Exported.toObject(exported, { longs: String }).resourceSpans) {
      spans.push(...scopeSpans.flatMap((scope) => scope.spans).map((span) => ({ ...span, resource })));
    }
    response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end();
  }, '/exported/v1/traces');
  const [http, grpc] = [await freePort(), await freePort()];
  const [python] = readdirSync(join(FLEET_TOOLS, 'lib'));
  const rotel = spawn(
    join(FLEET_TOOLS, 'lib', python, 'site-packages/rotel/rotel-agent'),
    [
      'start',
      '--otlp-http-endpoint',
      `127.0.0.1:${http}`,
      '--otlp-grpc-endpoint',
      `127.0.0.1:${grpc}`,
      '--exporter',
      'otlp',
      '--otlp-exporter-endpoint',
      sink.replace('/v1/traces', ''),
      '--otlp-exporter-protocol',
      'http',
      '--otlp-exporter-compression',
      'gzip',
    ],
    { stdio: 'ignore' },
  );
  t.after(() => rotel.kill('SIGKILL'));
  await until(() => fetch(`http://127.0.0.1:${http}/`).catch(() => false));
  server.route((request, response) => {
    const { method, headers, url } = request;
    request.pipe(
      forward(`http://127.0.0.1:${http}${url}`, { method, headers }, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      }),
    );
  }, '/v1/traces');
  return spans;
}

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

test("a page's record arrives as a span under the request's traceparent, and a log's as the command prints them", async (t) => {
  const [server, browser] = [await startServer(), await launchChromium()];
  t.after(() => (server.close(), browser.close()));
  const spans = await startRotel(t, server);
  const [traceId, spanId] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];

  const page = await browser.newPage();
  await page.goto(
    server.page(`<script src="/dist/streamgauge-send.js"></script><main></main>
    <script>const { install, send } = streamgauge; ${snippet('docs/production.md', 'Send to OpenTelemetry', 'js')}</script>`),
  );
  await page.evaluate(
    async ({ url, traceparent }) => {
      const body = JSON.stringify({ model: 'm', stream: true, messages: [{ role: 'user', content: 'Hi' }] });
      const reply = await (await fetch(url, { method: 'POST', body, headers: { traceparent } })).text();
      document.querySelector('main').append(...[...reply.matchAll(/"content":"(.*?)"/g)].map(([, piece]) => piece));
    },
    { url: server.stream(chatStream(words(20), { start: 400 })).url, traceparent: `00-${traceId}-${spanId}-01` },
  );

  const span = await until(() => spans[0]);
  const [record] = await page.evaluate(() => streamgauge.install().records());
  const attributes = attributesOf(span);
  assert.deepEqual([span.name, attributesOf(span.resource)['service.name']], ['chat test-model', 'chat-ui']);
  assert.equal(attributes['streamgauge.first_visible_ms'], record.first_visible_ms);
  assert.ok(Math.abs(attributes['gen_ai.response.time_to_first_chunk'] * 1000 - record.first_token_ms) < 1e-6);
  assert.deepEqual(
    span.events.slice(0, 4).map(({ name }) => name.split('.')[1]),
    ['headers', 'first_token', 'first_answer', 'first_visible'],
  );

  const body = streamgauge(['otlp', samplePath()]).stdout;
  await fetch(`${server.origin}/v1/traces`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  await until(() => spans.length === 8);
  assert.equal(attributesOf(spans[1])['streamgauge.perceived_ms'], 329.4);
  assert.deepEqual(
    [span.traceId, span.parentSpanId].map((id) => Buffer.from(id ?? []).toString('hex')),
    [traceId, spanId],
  );
});
