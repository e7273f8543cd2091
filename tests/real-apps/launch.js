// Starts real chat apps on loopback, from the folder that `./dev test --real-apps` fills.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SAVES_CAPTURES } from '../support/captures.js';
import { snippet } from '../support/manual.js';
import { freePort } from '../support/path/proxies.js';
import { ROOT } from '../support/server.js';

export const INSTALLED = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'streamgauge/real-apps');
export const SOURCES = join(ROOT, 'tests/real-apps/apps');
const START_TIMEOUT_MS = 300_000;

/** Chromium's arguments for reaching nothing but loopback: some apps link to fonts elsewhere. */
export const OFFLINE = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

/** Writes measure.js as the manual says to, or an empty one. */
function writeScript(folder, kit) {
  if (!kit) return writeFileSync(join(folder, 'measure.js'), '');
  copyFileSync(join(ROOT, 'dist/streamgauge.js'), join(folder, 'streamgauge.js'));
  const commands = snippet('docs/python.md', 'Make the script', 'sh');
  execFileSync(
    'bash',
    ['-ec', commands.replace('install()', SAVES_CAPTURES ? 'install({ keepCapture: true })' : '$&')],
    { cwd: folder },
  );
}

/**
 * `command` runs in a copy of the app's folder, with $PORT set. `scriptIn` is where the app expects measure.js.
 * `fromManual` has the manual's lines that load it, by the file of the app that must contain them.
 * The manual has no lines for an `injected` app, so its page gets `script` from the test.
 * `box`, `send` and `stop` are Playwright selectors. An app without `stop` has no such button.
 * `prepare` gets a new page ready for its first question.
 * The traffic of an app that `encodesText` is base64, so its answers have no times of arrival.
 * An app that `dropsEnds` shows no more after 2 s of silence, and may lose an answer's last character.
 */
export const APPS = {
  gradio: {
    title: 'Gradio',
    fromManual: { 'app.py': snippet('docs/python.md', 'Gradio', 'python') },
    command: 'GRADIO_SERVER_PORT=$PORT exec python app.py',
    env: { GRADIO_ANALYTICS_ENABLED: 'False' },
    box: 'textarea:visible',
    send: 'button.submit-button',
    stop: 'button.stop-button',
  },
  streamlit: {
    title: 'Streamlit',
    fromManual: {
      'app.py': snippet('docs/python.md', 'Streamlit', 'python'),
      '.streamlit/config.toml': snippet('docs/python.md', 'Streamlit', 'toml'),
    },
    command: 'exec streamlit run app.py --server.address 127.0.0.1 --server.port $PORT --server.headless true',
    env: { STREAMLIT_BROWSER_GATHER_USAGE_STATS: 'false' },
    scriptIn: 'static',
    box: 'textarea:visible',
    send: '[data-testid=stChatInputSubmitButton]',
    stop: 'button:has-text("Stop")',
  },
  chainlit: {
    title: 'Chainlit',
    fromManual: { '.chainlit/config.toml': snippet('docs/python.md', 'Chainlit', 'toml') },
    command: 'exec chainlit run app.py --headless --host 127.0.0.1 --port $PORT',
    scriptIn: 'public',
    box: '#chat-input',
    send: '#chat-submit',
    stop: '#stop-button',
  },
  nicegui: {
    title: 'NiceGUI',
    fromManual: { 'app.py': snippet('docs/python.md', 'NiceGUI', 'python') },
    command: 'exec python app.py',
    box: 'input',
    send: 'button:has-text("Send")',
  },
  shiny: {
    title: 'Shiny',
    fromManual: { 'app.py': snippet('docs/python.md', 'Shiny', 'python') },
    command: 'exec shiny run app.py --host 127.0.0.1 --port $PORT',
    box: 'textarea:visible, [contenteditable=true]',
    send: 'button[aria-label^="Send"]',
  },
  panel: {
    title: 'Panel',
    height: 3200,
    fromManual: { 'app.py': snippet('docs/python.md', 'Panel', 'python') },
    command:
      'exec panel serve app.py --static-dirs assets=assets --address 127.0.0.1 --port $PORT --allow-websocket-origin 127.0.0.1:$PORT',
    scriptIn: 'assets',
    stop: 'button:has-text("Stop")',
    box: 'textarea:visible',
    send: 'button:has-text("Send")',
  },
  'open-webui': {
    title: 'Open WebUI',
    get command() {
      return `${snippet('docs/python.md', 'Open WebUI', 'sh')}exec open-webui serve --host 127.0.0.1 --port $PORT`;
    },
    env: {
      OFFLINE_MODE: 'true',
      WEBUI_AUTH: 'False',
      ENABLE_OLLAMA_API: 'False',
      ANONYMIZED_TELEMETRY: 'False',
      // Anything else loads an embedding model at start.
      RAG_EMBEDDING_ENGINE: 'openai',
      DATA_DIR: 'data',
      STATIC_DIR: 'static',
    },
    box: '#chat-input',
    send: '#send-message-button',
    stop: '[aria-label=Stop] button, button[aria-label=Stop]',
    prepare: (page) => page.getByRole('button', { name: /Okay, Let's Go/ }).click(),
  },
  mesop: {
    title: 'Mesop',
    encodesText: true,
    injected: true,
    command: 'exec mesop app.py --prod --port $PORT',
    box: 'input',
    send: 'button:has-text("send")',
  },
  solara: {
    title: 'Solara',
    injected: true,
    command: 'exec solara run app.py --production --no-open --host 127.0.0.1 --port $PORT',
    env: { SOLARA_TELEMETRY_MIXPANEL_ENABLE: 'False' },
    box: 'input[type=text]',
    send: 'button:has(.mdi-send)',
  },
  marimo: {
    title: 'marimo',
    injected: true,
    command: 'exec marimo run app.py --headless --host 127.0.0.1 --port $PORT',
    env: { MARIMO_SKIP_UPDATE_CHECK: '1' },
    box: '[contenteditable=true]',
    send: 'button[type=submit]',
  },
  'h2o-wave': {
    title: 'H2O Wave',
    injected: true,
    command: '. ./run.sh',
    box: 'textarea:visible',
    send: '[data-test$=submit]',
  },
  flowise: { title: 'Flowise', entry: 'flowise.js', box: 'textarea:visible', send: 'button:has(.send-icon)' },
  n8n: { title: 'n8n Chat', entry: 'n8n.js', box: 'textarea:visible', send: '.chat-input-send-button' },
  'deep-chat': {
    title: 'Deep Chat',
    entry: 'deep-chat.js',
    box: '#text-input',
    send: '.input-button',
    stop: '.input-button',
  },
  nlux: { title: 'NLUX', entry: 'nlux.js', box: 'textarea', send: '.nlux-comp-composer button', dropsEnds: true },
  'assistant-ui': {
    title: 'assistant-ui',
    entry: 'assistant-ui.jsx',
    stop: 'button:has-text("Stop")',
    box: 'textarea:visible',
    send: 'button:has-text("Send")',
  },
};

/** The apps that a run is about. `APPS=gradio,shiny` narrows it. */
export function chosenApps() {
  const names = process.env.APPS ? process.env.APPS.split(',') : Object.keys(APPS);
  const unknown = names.find((name) => !APPS[name]);
  if (unknown) throw new Error(`No app named ${unknown}. There are: ${Object.keys(APPS).join(', ')}`);
  return names;
}

async function servePython(name, model, folder) {
  const { command, env, scriptIn, fromManual = {} } = APPS[name];
  for (const [file, lines] of Object.entries(fromManual)) {
    assert.ok(
      readFileSync(join(SOURCES, name, file), 'utf8').includes(lines),
      `${name}/${file} lacks the manual's lines:\n${lines}`,
    );
  }
  if (existsSync(join(SOURCES, name))) cpSync(join(SOURCES, name), folder, { recursive: true });
  mkdirSync(join(folder, 'data'));
  if (scriptIn) {
    mkdirSync(join(folder, scriptIn));
    renameSync(join(folder, 'measure.js'), join(folder, scriptIn, 'measure.js'));
  }
  const port = await freePort();
  const api = `${model.origin}/v1`;
  const child = spawn('bash', ['-ec', command], {
    cwd: folder,
    env: {
      PATH: `${join(INSTALLED, name, 'bin')}:${process.env.PATH}`,
      HOME: folder,
      PORT: port,
      OPENAI_BASE_URL: api,
      OPENAI_API_BASE_URL: api,
      OPENAI_API_KEY: 'none',
      HF_HUB_OFFLINE: '1',
      DO_NOT_TRACK: '1',
      ...env,
    },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const exited = once(child, 'exit');
  // Some wait for their sockets to close when asked politely.
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const stop = () => (process.off('exit', kill), kill(), exited);

  const url = `http://127.0.0.1:${port}/`;
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (
    !(await fetch(url).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (child.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${name} did not start:\n${output}`);
    }
    await sleep(250);
  }
  return { url, stop, output: () => output };
}

async function serveComponent(name, model, folder) {
  const installed = join(INSTALLED, 'components');
  // Bundled beside its own packages, so that it gets one copy of React.
  const entry = join(installed, APPS[name].entry);
  copyFileSync(join(SOURCES, 'components', APPS[name].entry), entry);
  const options = { entryPoints: [entry], nodePaths: [join(ROOT, 'tests/node_modules')], loader: { '.css': 'text' } };
  const script = readFileSync(join(folder, 'measure.js'));
  const scripts = [
    model.route((_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(script)),
    await model.bundle(name, options),
  ];
  return { url: model.page(scripts.map((url) => `<script src="${url}"></script>`).join(''), { kit: false }) };
}

/**
 * Starts an app against `startModel()`'s server, and gives its entry of APPS with `url` and `close()`.
 * It loads streamgauge by the framework's own hook, or gives it as `script`, unless `kit` is false.
 */
export async function startApp(name, model, { kit = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), `streamgauge-${name}-`));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    writeScript(folder, kit);
    const script = APPS[name].injected && readFileSync(join(folder, 'measure.js'), 'utf8');
    const { url, stop, output } = await (APPS[name].entry ? serveComponent : servePython)(name, model, folder);
    return { ...APPS[name], url, script, output, close: async () => (await stop?.(), remove()) };
  } catch (error) {
    remove();
    throw error;
  }
}
