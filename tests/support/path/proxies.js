// Starts real proxies in front of a backend, for any user, from a temporary folder and on a free loopback port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const START_LIMIT_MS = 20_000;
/** Where scripts/setup.sh puts what Debian lacks. */
const TOOLS = process.env.STREAMGAUGE_TOOLS;
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const APACHE_MODULES = ['mpm_event', 'authz_core', 'env', 'filter', 'deflate', 'proxy', 'proxy_http', 'proxy_fcgi'];

/** For each proxy: its command, and its whole configuration around the lines under test. */
const PROGRAMS = {
  nginx: {
    command: (file, folder) => ['nginx', '-p', folder, '-e', 'stderr', '-c', file],
    config: ({ port, backend, lines }) => `
      daemon off; master_process off; pid nginx.pid;
      events {}
      http {
        access_log off;
        ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`).join(' ')}
        server {
          listen 127.0.0.1:${port};
          location / { proxy_pass http://127.0.0.1:${backend.port}; proxy_max_temp_file_size 0; ${lines} }
        }
      }`,
  },
  apache: {
    command: (file, folder) => ['apache2', '-d', folder, '-f', file, '-DFOREGROUND'],
    config: ({ port, backend, lines, folder }) => `
      ${APACHE_MODULES.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`).join('\n')}
      ${process.getuid() === 0 ? 'User nobody\nGroup nogroup' : ''}
      ServerName 127.0.0.1
      Listen 127.0.0.1:${port}
      PidFile apache.pid
      DefaultRuntimeDir ${folder}
      ErrorLog "|/bin/cat"
      StartServers 1
      Define FASTCGI fcgi://127.0.0.1:${backend.fastCgiPort}
      ${lines}
      ProxyPass / http://127.0.0.1:${backend.port}/
    `,
  },
  caddy: {
    command: (file) => ['caddy', 'run', '--adapter', 'caddyfile', '--config', file],
    config: ({ port, backend, lines }) => `{
        admin off
        auto_https off
      }
      http://:${port} {
        bind 127.0.0.1
        ${lines.replace('BACKEND', `127.0.0.1:${backend.port}`)}
        ${lines.includes('reverse_proxy') ? '' : `reverse_proxy 127.0.0.1:${backend.port}`}
      }`,
  },
  haproxy: {
    command: (file) => ['haproxy', '-db', '-f', file],
    config: ({ port, backend, lines }) =>
      `
      global
        maxconn 64
      defaults
        mode http
        timeout connect 10s
        timeout client 60s
        timeout server 60s
      listen front
        bind 127.0.0.1:${port}
        ${lines}
        server backend 127.0.0.1:${backend.port}
    `.trimEnd() + '\n',
  },
  // `lines` is a middleware in YAML's flow style. One file serves as both the static and the dynamic configuration.
  traefik: {
    file: 'traefik.yml',
    command: (file) => [`${TOOLS}/traefik/bin/traefik`, `--configFile=${file}`],
    ready: 'Creating load-balancer',
    config: ({ port, backend, lines, folder }) => `
      global: { checkNewVersion: false, sendAnonymousUsage: false }
      log: { level: DEBUG }
      entryPoints: { web: { address: '127.0.0.1:${port}' } }
      providers: { file: { filename: '${folder}/traefik.yml' } }
      http:
        ${lines && `middlewares: { tested: ${lines} }`}
        routers: { all: { rule: 'PathPrefix(\`/\`)', service: backend, middlewares: [${lines && 'tested'}] } }
        services: { backend: { loadBalancer: { servers: [{ url: 'http://127.0.0.1:${backend.port}' }] } } }`,
  },
  varnish: {
    command: (file, folder, port) => [
      'varnishd',
      '-F',
      '-j',
      'none',
      '-T',
      'none',
      '-s',
      'malloc,8m',
      '-n',
      `${folder}/state`,
      '-a',
      `127.0.0.1:${port}`,
      '-f',
      file,
    ],
    ready: 'Child starts',
    config: ({ backend, lines }) => `vcl 4.1;
      backend default { .host = "127.0.0.1"; .port = "${backend.port}"; }
      sub vcl_recv { return (pass); }
      sub vcl_backend_response { ${lines} }`,
  },
  // These are apps that relay the stream through their framework's middleware. `lines` names a variant.
  express: {
    command: (file) => [process.execPath, beside('relay.js'), file],
    config: JSON.stringify,
  },
  starlette: {
    command: (file) => [`${TOOLS}/starlette/bin/python`, '-B', beside('relay.py'), file],
    config: JSON.stringify,
  },
  'starlette-0.41': {
    command: (file) => ['env', `PYTHONPATH=${TOOLS}/starlette/old`, ...PROGRAMS.starlette.command(file)],
    config: JSON.stringify,
  },
};

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function accepts(port) {
  const socket = net.connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Resolves once the proxy accepts connections. Rejects with its own words if it does not start. */
export async function startProxy(name, lines, backend) {
  const folder = await mkdtemp(join(tmpdir(), `streamgauge-${name}-`));
  await chmod(folder, 0o755);
  const [port, file] = [await freePort(), join(folder, PROGRAMS[name].file ?? 'config')];
  await writeFile(file, PROGRAMS[name].config({ port, backend, lines, folder }));

  const [program, ...args] = PROGRAMS[name].command(file, folder, port);
  // An ordinary user's PATH lacks sbin, and Caddy writes to its home.
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder };
  // Apache signals its whole process group when it stops, so each proxy gets its own.
  const child = spawn(program, args, { cwd: folder, env, detached: true });
  const stop = () => child.kill();
  process.once('exit', stop);
  let output = '';
  let running = true;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'exit')
    .catch((error) => (output += error.message))
    .then(() => (running = false));

  async function close() {
    process.off('exit', stop);
    stop();
    await ended;
    await rm(folder, { recursive: true, force: true });
  }

  const deadline = Date.now() + START_LIMIT_MS;
  // Some listen before they have a route.
  while (!output.includes(PROGRAMS[name].ready ?? '') || !(await accepts(port))) {
    if (!running || Date.now() > deadline) {
      await close();
      throw new Error(`${program} did not start: ${output}`);
    }
    await sleep(50);
  }
  return { port, close };
}
