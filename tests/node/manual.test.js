// The manual stays true: each code block has a test, and each link and ./dev command that it names exists.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { readPage, snippet } from '../support/manual.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : filesIn(path, ending);
    return path.endsWith(ending) ? [path] : [];
  });

const pages = ['README.md', ...filesIn('docs', '.md')].map((path) => ({ path, ...readPage(path) }));

/** Each match in the prose of any page, as the page's path and the pattern's groups. */
function mentions(pattern) {
  const found = pages.flatMap(({ path, prose }) =>
    [...prose.matchAll(pattern)].map(([, ...groups]) => [path, ...groups]),
  );
  assert.notEqual(found.length, 0, `Nothing matches ${pattern}`);
  return found;
}

test('each code block is taken by a test, unless it is marked as text', () => {
  const taken = new Set(
    filesIn('tests', '.js').flatMap((path) =>
      [...read(path).matchAll(/^(?!\s*\/\/).*/gm)].flatMap(([line]) =>
        [...line.matchAll(/\bsnippet\('([^']+)', '([^']+)', '(\w+)'/g)].map(([, ...names]) => names.join(' | ')),
      ),
    ),
  );
  const printed = pages.flatMap(({ path, blocks }) =>
    blocks
      .filter(({ language }) => language !== 'text')
      .map(({ heading, language }) => [path, heading, language].join(' | ')),
  );
  // As lists, so that a second block under the same names, or a test of a block that has gone, fails too.
  assert.deepEqual(printed.sort(), [...taken].sort());
});

test('each relative link leads to a file, and to a heading if it names one', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-');
  const broken = mentions(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g).filter(([path, file, anchor]) => {
    const target = file ? join(dirname(path), file) : path;
    return !existsSync(join(ROOT, target)) || (anchor && !readPage(target).headings.map(anchorOf).includes(anchor));
  });
  assert.deepEqual(broken, []);
});

test('each relative link also works in the installed package', () => {
  const shipped = ['README.md', ...JSON.parse(read('package.json')).files].map((entry) => entry.replace(/\*.*/, ''));
  const targets = mentions(/\]\((?!https?:)([^)#]+)/g).map(([path, file]) => join(dirname(path), file));
  assert.deepEqual(
    targets.filter((target) => !shipped.some((entry) => target.startsWith(entry))),
    [],
  );
});

test("the README opens with commands that exist, and has the production guide's lines", () => {
  for (const line of snippet('README.md', 'streamgauge', 'sh').trim().split('\n')) {
    assert.ok(read('dev').includes(`\n${line.split('#')[0].trim()} `), line);
  }
  assert.equal(snippet('README.md', 'In production', 'js'), snippet('docs/production.md', 'Collect records', 'js'));
});

test('each ./dev command, suite and benchmark that it names exists', () => {
  const usage = read('dev');
  const unknown = mentions(/`\.\/dev (\w+)(?:\s+([\w-]+))?/g).filter(([, command, argument]) => {
    if (command === 'bench' && argument && argument !== 'NAME')
      return !existsSync(join(ROOT, `tests/bench/${argument}.js`));
    return !usage.includes(
      `\n./dev ${command === 'test' && argument?.startsWith('--') ? `test ${argument}` : command} `,
    );
  });
  assert.deepEqual(unknown, []);
});
