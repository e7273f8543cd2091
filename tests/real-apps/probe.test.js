// The bare `streamgauge probe URL`, from the packed tarball, on apps that have not heard of it.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, it } from 'node:test';
import { startDemo } from '../support/demo.js';
import { assertFiveAnswers, installPackage, probe } from '../support/probe.js';
import { assertWithin } from '../support/suite.js';
import { chosenApps, startApp } from './launch.js';
import { QUESTIONS, startModel } from './model.js';

/** The simulated model's time to its first token. */
const FIRST_TOKEN_MS = 600;

let installed;
let model;
before(async () => ([installed, model] = [installPackage(), await startModel()]));
after(() => model.close());

for (const name of chosenApps()) {
  it(`probes ${name}`, async (test) => {
    const app = await startApp(name, model, { kit: false });
    test.after(() => app.close());
    const result = await probe([app.url], installed);
    test.diagnostic(result.stdout);
    assertFiveAnswers(result);
    for (const record of result.records) {
      // Any other prompt gets the first question's answer.
      assertWithin(record.answer_chars / QUESTIONS[0].answer.length, 0.95, 1.05, 'the share of the answer');
      assertWithin(record.perceived_ms, FIRST_TOKEN_MS, Infinity, 'perceived_ms');
      // The answers are alike, so an arrival before the model wrote would be an earlier answer's.
      const arrived =
        record.first_answer_ms === null ? record.perceived_ms : record.input_delay_ms + record.first_answer_ms;
      assertWithin(arrived, FIRST_TOKEN_MS, record.perceived_ms + 1, "the text's arrival");
    }
    assert.match(readFileSync(result.report, 'utf8'), /<li class="first"><p>.*?First text<\/p><button[^>]*><img/);
  });
}

it('probes the demo', async (test) => {
  const demo = await startDemo();
  test.after(() => demo.close());
  const result = await probe([demo.url], installed);
  assertFiveAnswers(result);
  assert.match(readFileSync(result.report, 'utf8'), /<path class="sent"/);
});
