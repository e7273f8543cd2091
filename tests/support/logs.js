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

/** The records of one question: "Let me check" and a tool call, a 429, and the answer, which shows after 9 s. */
export function agentTurn(id, number = 1) {
  const [plain] = sampleRecords();
  const soFar = { id, number, first_progress_ms: 1100, first_text_ms: 1100, answer_ms: null, done_ms: 1400 };
  const unseen = { perceived_ms: null, input_delay_ms: null };
  return [
    [
      100,
      { perceived_ms: 1100, input_delay_ms: 100, first_visible_ms: 1000, tool_calls: 1 },
      { longest_silence_ms: 50 },
    ],
    [6000, { ...unseen, outcome: 'error', status: 429, first_visible_ms: null }, { longest_silence_ms: 4700 }],
    [8600, unseen, { answer_ms: 9000, done_ms: 10_000, longest_silence_ms: 7600 }],
  ].map(([after, fields, turn], index) => ({
    ...plain,
    id: `${id}-${index}`,
    started_at: new Date(Date.parse(plain.started_at) + number * 60_000 + after).toISOString(),
    turn: { ...soFar, step: index + 1, ...turn },
    ...fields,
  }));
}

const scratchFolders = [];
process.once('exit', () => scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder that goes when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'streamgauge-'));
  scratchFolders.push(folder);
  return folder;
}

/** Runs the command, and gives its `status`, `stdout` and `stderr`. */
export const streamgauge = (args, options) =>
  spawnSync(process.execPath, [COMMAND, ...args], { encoding: 'utf8', ...options });
