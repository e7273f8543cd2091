// Logs, and the ways that users hand them to the command.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const COMMAND = inRoot(JSON.parse(readFileSync(inRoot('package.json'), 'utf8')).bin.streamgauge);

/** The frozen log of schema 1. `ending` is 'jsonl', 'csv', 'calc-en.csv' or 'calc-de.csv'. */
export const samplePath = (ending = 'jsonl') => inRoot(`tests/fixtures/logs/schema-1.${ending}`);

export const sampleRecords = () =>
  readFileSync(samplePath(), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const toJsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Completed requests, ten seconds apart, each with the fields that `edit(index)` gives. */
export function makeRecords(count, edit = () => ({})) {
  const [plain] = sampleRecords();
  return Array.from({ length: count }, (_, index) => ({
    ...plain,
    id: `request-${index}`,
    started_at: new Date(Date.parse(plain.started_at) + index * 10_000).toISOString(),
    ...edit(index),
  }));
}

/** A folder that goes when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'streamgauge-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the command, and gives its `status`, `stdout` and `stderr`. */
export const streamgauge = (args, options) =>
  spawnSync(process.execPath, [COMMAND, ...args], { encoding: 'utf8', ...options });
