// Real software in the path, and what the kit must say of it. A cure's `quote` must stand in the finding's own advice.
import { startProxy } from './proxies.js';

const NGINX_GZIP = 'gzip on; gzip_types text/event-stream;';
const NGINX_16K = 'proxy_buffer_size 16k; proxy_buffers 4 16k;';
const DEFLATE = 'AddOutputFilterByType DEFLATE text/event-stream';
const FASTCGI = 'ProxyPass /chat ${FASTCGI}/chat';
const CADDY_ENCODE = '{\ngzip\nminimum_length 1\n}';

const UNBUFFERED = 'proxy_buffering off';
const unbuffer = (lines = '') => ({ name: 'unbuffered', quote: UNBUFFERED, lines: `${lines} ${UNBUFFERED};` });
const accel = { name: 'accel', quote: 'X-Accel-Buffering: no', query: 'accel' };

export const SETUPS = [
  { name: 'direct', expect: 'smooth' },
  { name: 'direct-xhr', transport: 'xhr', expect: 'smooth' },
  { name: 'direct-plain', query: 'plain', expect: 'smooth' },

  { name: 'nginx', proxy: 'nginx', expect: 'block-buffer', cures: [unbuffer(), accel] },
  { name: 'nginx-xhr', proxy: 'nginx', transport: 'xhr', expect: 'block-buffer', cures: [unbuffer()] },
  { name: 'nginx-eventsource', proxy: 'nginx', transport: 'eventsource', expect: 'block-buffer', cures: [unbuffer()] },
  { name: 'nginx-stamped', proxy: 'nginx', query: 'stamps', expect: 'block-buffer', cures: [unbuffer()] },
  { name: 'nginx-plain', proxy: 'nginx', query: 'plain', expect: 'whole-body', cures: [accel] },
  { name: 'nginx-16k', proxy: 'nginx', lines: NGINX_16K, expect: 'block-buffer', cures: [unbuffer(NGINX_16K), accel] },
  { name: 'nginx-gzip', proxy: 'nginx', lines: NGINX_GZIP, expect: 'whole-body', cures: [unbuffer(NGINX_GZIP)] },
  { name: 'nginx-http-1.1', proxy: 'nginx', lines: 'proxy_http_version 1.1;', expect: 'smooth' },

  { name: 'apache', proxy: 'apache', expect: 'smooth' },
  { name: 'apache-deflate', proxy: 'apache', lines: DEFLATE, expect: 'smooth' },
  {
    name: 'apache-fastcgi',
    proxy: 'apache',
    lines: FASTCGI,
    expect: 'block-buffer',
    cures: [{ name: 'flushed', quote: 'flushpackets=on', lines: `${FASTCGI} flushpackets=on` }],
  },
  {
    name: 'apache-fastcgi-deflate',
    proxy: 'apache',
    lines: `${DEFLATE}\n${FASTCGI}`,
    expect: 'whole-body',
    cures: [
      {
        name: 'excluded',
        quote: '`SetEnv no-gzip 1`, and before FastCGI or AJP `flushpackets=on`',
        lines: `${DEFLATE}\nSetEnv no-gzip 1\n${FASTCGI} flushpackets=on`,
      },
    ],
  },

  { name: 'caddy', proxy: 'caddy', expect: 'smooth' },
  // Caddy compresses only if the first write reaches its minimum length, 512 bytes unless set.
  { name: 'caddy-encode', proxy: 'caddy', lines: 'encode gzip', expect: 'smooth' },
  {
    name: 'caddy-encode-all',
    proxy: 'caddy',
    lines: `encode ${CADDY_ENCODE}`,
    expect: 'whole-body',
    cures: [
      {
        name: 'excluded',
        quote: 'out of `encode` with a matcher',
        lines: `@rest not path /chat\nencode @rest ${CADDY_ENCODE}`,
      },
    ],
  },

  {
    name: 'haproxy',
    proxy: 'haproxy',
    expect: 'timer-flush',
    cures: [{ name: 'no-delay', quote: 'option http-no-delay', lines: 'option http-no-delay' }],
  },
  {
    name: 'haproxy-gzip',
    proxy: 'haproxy',
    lines: 'compression algo gzip',
    expect: 'timer-flush',
    cures: [{ name: 'no-delay', quote: 'option http-no-delay', lines: 'compression algo gzip\noption http-no-delay' }],
  },

  {
    name: 'express-compression',
    path: '/compressed/chat',
    expect: 'whole-body',
    cures: [
      { name: 'flushed', quote: 'res.flush()', query: 'flush' },
      { name: 'no-transform', quote: 'Cache-Control: no-transform', query: 'no-transform' },
    ],
  },
];

/** The set-up with one of its cures applied. */
export function cured(setup, cure) {
  const query = [setup.query, cure.query].filter(Boolean).join('&');
  return { ...setup, ...cure, name: `${setup.name}+${cure.name}`, query, expect: 'smooth', cures: [] };
}

/** The buffer's finding, if there is one. */
export const bufferOf = (record) =>
  record.findings.find((finding) => finding.where === 'path' && finding.kind !== 'idle-timeout');

export const verdictOf = (record) => bufferOf(record)?.kind ?? record.delivery;

/** No less than the time that the page was busy: the two lists overlap. */
export const busyMs = (page) => [...page.busy, ...page.long_frames].reduce((sum, { from, to }) => sum + to - from, 0);

/**
 * Streams one answer through the set-up into a new page, and resolves with its record and trace.
 * `unknown` is the right verdict when a loaded machine starved the page, so such a run is told and repeated.
 */
export async function runSetup(browser, backend, setup, tries = 3) {
  const result = await runOnce(browser, backend, setup);
  const busy = Math.round(busyMs(result.trace.page));
  if (result.record.delivery !== 'unknown' || busy === 0 || tries === 1) return result;
  console.error(`Repeating a run that was unknown on a page busy for up to ${busy} ms`);
  return runSetup(browser, backend, setup, tries - 1);
}

async function runOnce(browser, backend, { proxy, lines = '', path = '/chat', query = '', transport }) {
  const front = proxy ? await startProxy(proxy, lines, backend) : undefined;
  try {
    const page = await browser.open(`http://127.0.0.1:${(front ?? backend).port}/`);
    const result = await page.evaluate(([url, options]) => ask(url, options), [`${path}?${query}`, { transport }]);
    await page.close();
    return result;
  } finally {
    await front?.close();
  }
}
