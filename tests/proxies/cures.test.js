// The cures that no chain tries: nginx before FastCGI, and each proxy's idle timeout.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { startBackend } from '../support/path/backend.js';
import { runPath } from '../support/path/chain.js';
import { startProxy } from '../support/path/proxies.js';

const backend = await startBackend();
after(backend.close);

async function through(software, lines, query = '') {
  const proxy = await startProxy(software, lines, backend);
  const { status, stdout } = await runPath([`http://127.0.0.1:${proxy.port}/chat?stamps&${query}`]).finally(
    proxy.close,
  );
  return { status, printed: stdout.replace(/\s+/g, ' ') };
}

async function assertFlows(...setup) {
  const { status, printed } = await through(...setup);
  assert.deepEqual([status, printed.includes('The stream flows')], [0, true], printed);
}

const TIMEOUTS = {
  nginx: ['proxy_read_timeout', (seconds) => `proxy_buffering off; proxy_read_timeout ${seconds}s;`],
  haproxy: ['timeout server', (seconds) => `option http-no-delay\ntimeout server ${seconds}s`],
  apache: ['ProxyTimeout', (seconds) => `ProxyTimeout ${seconds}`],
};

describe('a cure', { concurrency: 2 }, () => {
  test('fastcgi_buffering off', async () => {
    const fastCgi = (lines) =>
      `location /chat { fastcgi_pass 127.0.0.1:${backend.fastCgiPort}; fastcgi_param QUERY_STRING $query_string; ${lines} }`;
    assert.match((await through('nginx', fastCgi(''))).printed, /first held.*`fastcgi_buffering off`/);
    await assertFlows('nginx', fastCgi('fastcgi_buffering off;'));
  });

  for (const [software, [setting, lines]] of Object.entries(TIMEOUTS)) {
    test(`${setting}, or pings`, async () => {
      const query = 'events=40&pause=3500';
      const { status, printed } = await through(software, lines(2), query);
      assert.match(printed, new RegExp(`first cut.*\`: ping\`.*\`${setting}\``));
      assert.equal(status, 2);
      await assertFlows(software, lines(30), query);
      await assertFlows(software, lines(2), `${query}&pings`);
    });
  }
});
