// Saved captures, each with what was true in the run that made it. `SAVE_CAPTURES=1` makes the tests write them anew.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { COMMAND } from './logs.js';
import { ROOT } from './server.js';

export const SAVES_CAPTURES = Boolean(process.env.SAVE_CAPTURES);

const slug = (text) =>
  text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    .join('-');
const pathOf = (folder, name) => join(ROOT, 'tests/fixtures/captures', folder, slug(name));

/** An app's traceback names folders of the machine. Their lengths are kept, since events count in bytes and characters. */
function withoutHome(capture) {
  const hide = (text) => text.replaceAll(`${homedir()}/`, `/${'x'.repeat(homedir().length - 1)}/`);
  return hide(capture).replace(/(?<="bytes":")[^"]+/g, (bytes) => btoa(hide(atob(bytes))));
}

/**
 * `truth.answers` is what the native tests check: for each record, the `{ from, to }` in which `perceived_ms` lies, or null
 * for a failure. The rest of `truth` is for the test that saved it.
 */
export function saveCapture(folder, name, capture, truth) {
  const path = pathOf(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.jsonl.gz`, gzipSync(withoutHome(capture), { level: 9 }));
  const rounded = (_, value) => (typeof value === 'number' ? Math.round(value * 10) / 10 : value);
  writeFileSync(`${path}.truth.json.gz`, gzipSync(JSON.stringify(truth, rounded), { level: 9 }));
}

/** The truth that was saved, and the records that the engine gives for the capture today. */
export async function replayCapture(folder, name) {
  const path = pathOf(folder, name);
  const { stdout } = await promisify(execFile)(process.execPath, [COMMAND, 'analyze', `${path}.jsonl.gz`]);
  const records = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { ...JSON.parse(gunzipSync(readFileSync(`${path}.truth.json.gz`))), records };
}
