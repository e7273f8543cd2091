// `streamgauge path` and `streamgauge origin`. tests/proxies has the chains of other software.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { selfSigned } from '../support/certificate.js';
import { scratchFolder, streamgauge } from '../support/logs.js';
import { argumentsOf, runShell, snippet } from '../support/manual.js';
import { startBackend } from '../support/path/backend.js';
import { runPath, startOrigin, testChain } from '../support/path/chain.js';
import { freePort } from '../support/path/proxies.js';
import { bufferOf } from '../support/path/setups.js';

const cwd = scratchFolder();
const originFlags = argumentsOf(
  'origin',
  snippet('docs/find-a-buffer.md', 'Test without a model', 'sh', { 8000: '0' }),
);
const [origin, backend] = await Promise.all([startOrigin(...originFlags), startBackend()]);
after(() => [origin, backend].forEach((server) => server.close()));

const EVENT = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: 'Hello' } }] })}\n\n`;
const STREAM = { 'content-type': 'text/event-stream' };
const flat = (printed) => printed.replace(/\s+/g, ' ');

/** A server that keeps the requests it gets. */
async function serve(t, respond, tls) {
  const requests = [];
  const server = (tls ? https : http).createServer(tls ?? {}, async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    respond(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { requests, url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}` };
}

const answer = (response) => response.writeHead(200, STREAM).end(`${EVENT}data: [DONE]\n\n`);

describe('finding the hop', { concurrency: 3 }, () => {
  const [flowing, buffering] = [
    ['nginx', 'proxy_buffering off;'],
    ['nginx', ''],
  ];

  test('the second of two nginx is named, with its cure', async () => {
    const { urls, status, stdout, stderr } = await testChain(origin, [flowing, buffering], []);
    assert.equal(status, 1, stdout + stderr);
    assert.match(stderr, /Making 3 requests.* 6 at most/);
    assert.ok(stdout.includes(`first held at ${urls[2]}\nIt still flows at ${urls[1]}\n`), stdout);
    assert.match(flat(stdout), /block-buffer.*4096 bytes.*Compression Not the cause.*`proxy_buffering off`/);
  });

  test("the backend's header cures it", async (t) => {
    const cured = await startOrigin('--header', 'X-Accel-Buffering: no');
    t.after(cured.close);
    const { status, stdout } = await testChain(cured, [buffering]);
    const { hops, first_buffered } = JSON.parse(stdout);
    assert.deepEqual([status, first_buffered, hops.map((hop) => hop.delivery)], [0, null, ['smooth', 'smooth']]);
  });

  test('the header is no cure behind a second nginx, and the fix says so', async (t) => {
    const cured = await startOrigin('--header', 'X-Accel-Buffering: no');
    t.after(cured.close);
    const { urls, stdout } = await testChain(cured, [buffering, buffering], []);
    assert.ok(stdout.includes(`first held at ${urls[2]}\n`), stdout);
    assert.match(flat(stdout), /already sends `X-Accel-Buffering: no`, so use the setting instead/);
  });

  test('compression is named as the cause, on a stream without timestamps', async () => {
    const urls = ['chat', 'compressed/chat'].map((path) => `http://127.0.0.1:${backend.port}/${path}?events=60`);
    const { status, stdout } = await runPath([...urls, '--data', '{"stream":true}', '--format', 'json']);
    const { hops, first_buffered } = JSON.parse(stdout);
    assert.deepEqual([status, first_buffered, bufferOf(hops[1]).kind], [1, urls[1], 'whole-body']);
    assert.deepEqual(
      hops.map((hop) => hop.without_compression?.delivery),
      [undefined, 'smooth'],
    );
    assert.match(bufferOf(hops[1]).advice, /res\.flush\(\)/);
  });

  test("the manual's command names the hop, and the manual's timestamps prove its buffer", async (t) => {
    const writeEvent = new Function(
      'response',
      'event',
      snippet('docs/find-a-buffer.md', 'Add server timestamps', 'js'),
    );
    const holding = await serve(t, async (response) => {
      const held = [];
      for (let count = 0; count < 30; count++) {
        writeEvent(
          { write: (data) => held.push(data) },
          { choices: [{ index: 0, delta: { content: ` word ${count}` } }] },
        );
        await sleep(20);
      }
      response.writeHead(200, STREAM).end(`${held.join('')}data: [DONE]\n\n`);
    });
    const [first, second] = [await serve(t, answer), await serve(t, answer)];
    const hops = {
      'http://127.0.0.1:8000/': `${first.url}/`,
      'http://127.0.0.1:8080/': `${second.url}/`,
      'https://app.example': holding.url,
    };
    const command = snippet('docs/find-a-buffer.md', 'Test each hop', 'sh', hops);
    const { status, stdout, stderr } = await runShell(`KEY=abc\n${command.trim()} --format json`);
    assert.equal(status, 1, stderr);
    const printed = JSON.parse(stdout);
    assert.deepEqual([printed.first_buffered, bufferOf(printed.hops[2]).basis], [`${holding.url}/chat`, 'measured']);
    const [{ headers, body }] = first.requests;
    assert.deepEqual([headers.authorization, JSON.parse(body).stream], ['Bearer abc', true]);
  });
});

test('a request is made as a browser makes it, once to each address', async (t) => {
  const [first, second] = [await serve(t, answer), await serve(t, answer)];
  writeFileSync(join(cwd, 'body.json'), '{"q":"é"}');
  const flags = ['--data', '@body.json', '--header', 'Authorization: Bearer abc'];
  const { status, stdout } = await runPath([`${first.url}/a`, `${second.url}/b`, ...flags], { cwd });
  assert.deepEqual([status, first.requests.length, second.requests.length], [0, 1, 1]);
  assert.match(stdout, /No address could be judged.*too short/s);
  const [{ method, url, body, headers }] = second.requests;
  assert.deepEqual(
    [method, url, body, headers.authorization, headers['content-type']],
    ['POST', '/b', '{"q":"é"}', 'Bearer abc', 'application/json'],
  );
  assert.match(headers['accept-encoding'], /^gzip, deflate, br/);
});

const COPIED_BODY = String.raw`{"q":"it's 100%sure & \"é\" $(touch ran)!\n"}`;
const COPIES = {
  bash: String.raw`curl 'https://app.invalid/api/chat?v=1&w=2' \
  -H 'accept-encoding: gzip, nonsense' \
  -H 'content-type: application/json' \
  -b 'sid=s3cr3t-cookie' \
  --data-raw $'{"q":"it\'s 100%sure & \\"\u00e9\\" $(touch ran)\u0021\\n"}' \
  --compressed`,
  cmd: String.raw`curl ^"https://app.invalid/api/chat?v=1^&w=2^" ^
  -H ^"accept-encoding: gzip, nonsense^" ^
  -H ^"content-type: application/json^" ^
  -b ^"sid=s3cr3t-cookie^" ^
  --data-raw ^"^{^\^"q^\^":^\^"it's 100^%^sure ^& ^\^\^\^"^é^\^\^\^" ^$(touch ran)^!^\^\n^\^"^}^"`,
};

for (const [shell, copy] of Object.entries(COPIES)) {
  test(`Copy as cURL (${shell}) is parsed, not run, and sent only to the address given`, async (t) => {
    const server = await serve(t, answer);
    writeFileSync(join(cwd, 'copy.txt'), `\uFEFF${copy.replaceAll('\n', '\r\n')}\r\n`);
    const { status, stderr } = await runPath([server.url, '--curl', 'copy.txt'], { cwd });
    assert.equal(status, 0, stderr);
    const [{ method, url, body, headers }] = server.requests;
    assert.deepEqual(
      [method, url, body, headers.cookie, headers['accept-encoding']],
      ['POST', '/api/chat?v=1&w=2', COPIED_BODY, 'sid=s3cr3t-cookie', 'gzip'],
    );
    assert.ok(!existsSync(join(cwd, 'ran')));
  });
}

test('a copied request is sent as curl would send it, and its reply read as curl would read it', async (t) => {
  const headers = { ...STREAM, 'set-cookie': `a=${'x'.repeat(40_000)}` };
  const server = await serve(t, (response) => response.writeHead(200, headers).end(`${EVENT}data: [DONE]\n\n`));
  const copy = String.raw`curl '${server.url}/chat?ids\[\]=1&q=\{a\}' -A 'Agent' -d a=1 --data-raw '@b=é'`;
  const littleEndian = Buffer.from(`\ufeff${copy}`, 'utf16le');
  for (const bytes of [littleEndian, Buffer.from(littleEndian).swap16(), Buffer.from(`${copy} --globoff`)]) {
    writeFileSync(join(cwd, 'copy.txt'), bytes);
    const { status, stderr } = await runPath(['--curl', 'copy.txt'], { cwd });
    assert.equal(status, 0, stderr);
  }
  assert.deepEqual(
    server.requests.map((request) => [request.url, request.headers['user-agent'], request.body]),
    ['/chat?ids[]=1&q={a}', '/chat?ids[]=1&q={a}', String.raw`/chat?ids\[\]=1&q=\{a\}`].map((url) => [
      url,
      'Agent',
      'a=1&@b=é',
    ]),
  );
});

test('each address that cannot be tested gets its cause, and no credential is printed', async (t) => {
  const [elsewhere, untrusted] = [await serve(t, answer), await serve(t, answer, selfSigned(cwd))];
  const at = async (respond) => (await serve(t, respond)).url;
  const json = { 'content-type': 'application/json' };
  const echo = (response, { headers, url }) =>
    response
      .writeHead(401, json)
      .end(JSON.stringify({ error: { message: `Bad ${headers.authorization} for ${url}` } }));
  const whole = { object: 'chat.completion', choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] };
  const causes = [
    [`http://me:hunter-two@127.0.0.1:${await freePort()}`, /connection was refused/],
    [
      await at((response) => response.writeHead(302, { location: `${elsewhere.url}/login?t=hunter-two` }).end()),
      /redirects \(HTTP 302\) to .*\/login,/,
    ],
    [untrusted.url, /certificate was rejected: self.signed/],
    [elsewhere.url.replace('http:', 'https:'), /TLS handshake failed/],
    [await at(() => {}), /no response in 2 s/],
    [await at((response) => response.writeHead(200, STREAM).flushHeaders()), /began, then hung/],
    [await at((response) => response.writeHead(200, STREAM).write(EVENT, () => response.destroy())), /broke off/],
    [`${await at(echo)}/?key=hunter-two`, /HTTP 401: Bad /],
    [
      await at((response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in</p>')),
      /text\/html.* no answer/,
    ],
    [await at((response) => response.writeHead(200, json).end(JSON.stringify(whole))), /one whole reply/],
  ];
  const flags = ['--header', 'Authorization: Bearer hunter-three', '--timeout', '2', '--format', 'json'];
  const { status, stdout, stderr } = await runPath([...causes.map(([url]) => url), ...flags]);
  for (const [index, hop] of JSON.parse(stdout).hops.entries()) {
    assert.match(hop.error, causes[index][1]);
    assert.ok(stderr.includes(hop.error));
  }
  assert.deepEqual([status, elsewhere.requests.length], [2, 0]);
  assert.doesNotMatch(stdout + stderr, /hunter/);

  const trusting = await runPath([untrusted.url], {
    env: { ...process.env, NODE_EXTRA_CA_CERTS: join(cwd, 'cert.pem') },
  });
  assert.equal(trusting.status, 0, trusting.stderr);
  assert.equal((await runPath([untrusted.url, '--insecure'])).status, 0);
});

test('what it cannot use is refused before any request, without repeating it', () => {
  const { url } = origin;
  for (const [args, input, cause] of [
    [['path'], '', /needs the addresses/],
    [['path', url, 'me:hunter@host'], '', /Address 2 is no http/],
    [['path', url, '--header', 'Bearer hunter'], '', /NAME: VALUE/],
    [['path', url, '--curl', 'curl -b hunter'], '', /--curl takes a file/],
    [['path', url, '--curl', '-'], "Invoke-WebRequest 'hunter'", /does not start with curl/],
    [['path', url, '--curl', '-'], `curl ${url} -b 'hunter`, /not closed/],
    [['path', url, '--curl', '-'], `curl ${url} -d @hunter.txt`, /from a file/],
    [['path', url, '--curl', '-'], `curl ${url} --proxy hunter`, /"proxy" is not supported/],
    [['origin', '--port', String(origin.port)], '', /already in use/],
  ]) {
    const { status, stdout, stderr } = streamgauge(args, { cwd, input });
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hunter|Making/);
  }
});
