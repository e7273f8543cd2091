import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { snippet } from '../support/manual.js';

test("actionlint accepts the manual's workflow", () => {
  const input = snippet('docs/ci.md', 'A workflow for GitHub Actions', 'yaml');
  const { status, stdout, stderr, error } = spawnSync('actionlint', ['-'], { input, encoding: 'utf8' });
  assert.equal(status, 0, error?.message ?? stdout + stderr);
});
