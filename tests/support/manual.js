// The manual's code blocks, for the tests that run them. tests/node/manual.test.js checks that none is left out.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { split } from 'shlex';
import { COMMAND } from './logs.js';

/** The `headings`, the code `blocks` and the remaining `prose` of a page, by its path in the repository. */
export function readPage(path) {
  const page = { headings: [], blocks: [], prose: '' };
  let block;
  for (const line of readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8').split('\n')) {
    const fence = /^\s*(?:```|~~~)(.*)/.exec(line);
    if (fence && block) block = undefined;
    else if (fence) page.blocks.push((block = { heading: page.headings.at(-1), language: fence[1], code: '' }));
    else if (block) block.code += `${line}\n`;
    else {
      page.prose += `${line}\n`;
      if (/^#+ /.test(line)) page.headings.push(line.replace(/^#+ /, ''));
    }
  }
  return page;
}

/**
 * The one block in a language under a heading. `swaps` replaces the manual's example addresses and paths, each of which must occur.
 * Write the first three arguments as literals: that is how manual.test.js knows that the block has a test.
 */
export function snippet(path, heading, language, swaps = {}) {
  const found = readPage(path).blocks.filter((block) => block.heading === heading && block.language === language);
  assert.equal(found.length, 1, `${language} blocks under "${heading}" in ${path}`);
  return Object.entries(swaps).reduce((code, [example, actual]) => {
    assert.ok(code.includes(example), `${example} is not in ${code}`);
    return code.replaceAll(example, () => actual);
  }, found[0].code);
}

/** The arguments of one line `npx streamgauge COMMAND ...`, up to any redirection. */
export function argumentsOf(command, line) {
  const words = split(line.split(' > ')[0]);
  assert.deepEqual([words.slice(0, 3), line.trim().includes('\n')], [['npx', 'streamgauge', command], false]);
  return words.slice(3);
}

/** Runs shell lines up to the first that fails, with `npx streamgauge` as this checkout's command. */
export async function runShell(lines, options) {
  const npx = 'node=$1 command=$2; npx() { [ "$1" = streamgauge ] && "$node" "$command" "${@:2}"; }';
  const child = spawn('bash', ['-ec', `${npx}\n${lines}`, 'bash', process.execPath, COMMAND], options);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}

/** Lets a page's modules import the package by name, as a bundler would. */
export const IMPORT_MAP = `<script type="importmap">${JSON.stringify({
  imports: {
    streamgauge: '/dist/npm/index.js',
    'streamgauge/send': '/dist/npm/send.js',
    'streamgauge/tokenizer': '/dist/npm/tokenizer.js',
  },
})}</script>`;
