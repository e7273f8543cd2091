// `streamgauge path` on chains of real software: it names the culprit, and the cure that it prints makes the stream flow.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { startOrigin, testChain } from '../support/path/chain.js';
import { bufferOf } from '../support/path/setups.js';

const HEALTHY = [
  ['caddy', ''],
  ['nginx', 'proxy_buffering off;'],
  ['varnish', ''],
  ['haproxy', 'option http-no-delay'],
  ['apache', ''],
  ['traefik', '{ compress: {} }'],
  ['express', 'no-transform'],
  ['starlette', ''],
];

const NGINX_GZIP = 'gzip on; gzip_types text/event-stream; proxy_http_version 1.1;';
const CADDY_ENCODE = '{\ngzip\nminimum_length 1\n}';

/** `cures` has, for words that must be in the advice, the hop with that advice followed. */
const CULPRITS = {
  nginx: {
    hop: ['nginx', ''],
    kind: 'block-buffer',
    cures: { 'proxy_buffering off': ['nginx', 'proxy_buffering off;'] },
  },
  'nginx gzip': {
    hop: ['nginx', NGINX_GZIP],
    kind: 'whole-body',
    byCompression: true,
    cures: { 'proxy_buffering off': ['nginx', `${NGINX_GZIP} proxy_buffering off;`] },
  },
  'Caddy encode': {
    hop: ['caddy', `encode ${CADDY_ENCODE}`],
    kind: 'whole-body',
    byCompression: true,
    cures: { 'out of `encode`': ['caddy', `@rest not path /chat\nencode @rest ${CADDY_ENCODE}`] },
  },
  'Caddy buffer_responses': {
    hop: ['caddy', 'reverse_proxy BACKEND {\nbuffer_responses\n}'],
    kind: 'whole-body',
    cures: { buffer_responses: ['caddy', ''] },
  },
  HAProxy: {
    hop: ['haproxy', ''],
    kind: 'timer-flush',
    cures: { 'option http-no-delay': ['haproxy', 'option http-no-delay'] },
  },
  'Traefik buffering': {
    hop: ['traefik', '{ buffering: { maxResponseBodyBytes: 1000000 } }'],
    kind: 'whole-body',
    cures: { '`buffering` middleware': ['traefik', ''] },
  },
  'Varnish do_stream': {
    hop: ['varnish', 'set beresp.do_stream = false;'],
    kind: 'whole-body',
    cures: { '`beresp.do_stream` true': ['varnish', 'set beresp.do_stream = true;'] },
  },
  'Varnish do_gzip': {
    hop: ['varnish', 'set beresp.do_gzip = true;'],
    kind: 'whole-body',
    cures: { '`beresp.do_gzip` false': ['varnish', 'set beresp.do_gzip = false;'] },
  },
  'Varnish do_esi': {
    hop: ['varnish', 'set beresp.do_esi = true;'],
    kind: 'whole-body',
    cures: { '`beresp.do_esi` false': ['varnish', 'set beresp.do_esi = false;'] },
  },
  'Express compression': {
    hop: ['express', ''],
    kind: 'whole-body',
    byCompression: true,
    cures: { 'res.flush()': ['express', 'flush'], 'no-transform': ['express', 'no-transform'] },
  },
  'Starlette 0.41 GZipMiddleware': {
    hop: ['starlette-0.41', ''],
    kind: 'whole-body',
    byCompression: true,
    cures: { 'Starlette: upgrade': ['starlette', ''], 'out of `GZipMiddleware`': ['starlette-0.41', 'excluded'] },
  },
};

const origin = await startOrigin();
after(origin.close);

async function assertFlows(hops) {
  const { status, stdout, stderr } = await testChain(origin, hops);
  assert.deepEqual(
    JSON.parse(stdout).hops.map((hop) => hop.delivery),
    ['smooth', ...hops.map(() => 'smooth')],
    stdout + stderr,
  );
  assert.equal(status, 0);
}

/** Resolves with the advice. */
async function assertNamed(hops, position, { kind, byCompression = false }) {
  const { urls, status, stdout, stderr } = await testChain(origin, hops);
  const result = JSON.parse(stdout);
  const hop = result.hops[position + 1];
  // Behind a compressor, a whole answer can fit in one block.
  const telling = (!byCompression && hop.without_compression) || hop;
  assert.deepEqual(
    [status, result.first_buffered, bufferOf(telling)?.kind, bufferOf(hop)?.basis, hop.without_compression?.delivery],
    [1, urls[position + 1], kind, 'measured', byCompression ? 'smooth' : 'buffered'],
    stdout + stderr,
  );
  return bufferOf(hop).advice;
}

// The streams mostly wait, so a few chains can share the machine.
describe('chains', { concurrency: 4 }, () => {
  test('all eight in a row, none of which buffers', () => assertFlows(HEALTHY));

  for (const [index, [name, culprit]] of Object.entries(CULPRITS).entries()) {
    for (const position of name === 'nginx' ? [0, 1, 2] : [index % 3]) {
      const others = [index, index + position + 3].map((other) => HEALTHY[other % HEALTHY.length]);
      const chainWith = (hop) => others.toSpliced(position, 0, hop);
      test(`${name}, ${['first', 'in the middle', 'last'][position]}, with ${others.map(([software]) => software).join(' and ')}`, async () => {
        const advice = await assertNamed(chainWith(culprit.hop), position, culprit);
        for (const [words, cured] of Object.entries(culprit.cures)) {
          assert.ok(advice.includes(words), advice);
          await assertFlows(chainWith(cured));
        }
      });
    }
  }

  for (const names of [
    ['nginx', 'Express compression'],
    ['Caddy encode', 'HAProxy'],
  ]) {
    test(`${names.join(', then ')}: curing the first uncovers the second`, async () => {
      const [inner, outer] = names.map((name) => CULPRITS[name]);
      const [innerCured, outerCured] = [inner, outer].map(({ cures }) => Object.values(cures)[0]);
      const between = ['apache', ''];
      await assertNamed([inner.hop, between, outer.hop], 0, inner);
      await assertNamed([innerCured, between, outer.hop], 2, outer);
      await assertFlows([innerCured, between, outerCured]);
    });
  }
});
