// Real inference servers on loopback, from the folder that `./dev test --real-model` fills.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../support/path/proxies.js';

const TOOLS = process.env.STREAMGAUGE_TOOLS;
export const MODEL = 'smollm2';

const MODELFILE = `FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER temperature 0
PARAMETER num_predict 200
PARAMETER num_thread 1
`;

async function serve(program, args, env, healthUrl) {
  const child = spawn(program, args, { env, stdio: 'ignore' });
  const closed = once(child, 'close');
  while (
    !(await fetch(healthUrl).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (child.exitCode !== null) throw new Error(`${program} ended with ${child.exitCode}`);
    await sleep(200);
  }
  return () => (child.kill(), closed);
}

/** Starts Ollama with the model imported. `weights` is the GGUF file that it made. */
export async function startOllama() {
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, HOME: join(TOOLS, 'ollama-home'), OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  const program = join(TOOLS, 'ollama/bin/ollama');
  const close = await serve(program, ['serve'], env, `http://${host}`);
  const ollama = (...args) =>
    execFileSync(program, args, { env, cwd: join(TOOLS, 'model'), encoding: 'utf8', stdio: 'pipe' });
  writeFileSync(join(TOOLS, 'model/Modelfile'), MODELFILE);
  ollama('create', MODEL);
  return { url: `http://${host}`, weights: ollama('show', MODEL, '--modelfile').match(/^FROM (.*)/m)[1], close };
}

/** Starts llama.cpp's server, which serves a chat page of its own. */
export async function startLlamaCpp(weights) {
  const port = String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  // A short answer, since a slow machine makes only a few tokens a second.
  const args = [
    '--model',
    weights,
    '--alias',
    MODEL,
    '--port',
    port,
    '--threads',
    '1',
    '--predict',
    '60',
    '--offline',
    '--chat-template',
    'chatml',
  ];
  return { url, close: await serve(join(TOOLS, 'llama.cpp/bin/llama-server'), args, process.env, `${url}/health`) };
}
