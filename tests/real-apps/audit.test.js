// `streamgauge audit` and `probe --against` on Python apps whose only change is the model's base URL.

import assert from 'node:assert/strict';
import { after, before, it } from 'node:test';
import { audit } from '../support/audit.js';
import { startSimulatedModel } from '../support/model.js';
import { installPackage, probe } from '../support/probe.js';
import { chosenApps, startApp } from './launch.js';

let installed;
let model;
before(async () => ([installed, model] = [installPackage(), await startSimulatedModel('--rate', '100')]));
after(() => model.close());

for (const name of chosenApps().filter((app) => ['chainlit', 'gradio', 'streamlit'].includes(app))) {
  it(`audits ${name} to the end, and passes it against itself`, async (test) => {
    const app = await startApp(name, { origin: model.url }, { kit: false });
    test.after(() => app.close());
    const { status, stderr, verdict, checks } = await audit([app.url], installed);
    test.diagnostic(verdict);
    assert.deepEqual([status, checks.length], [0, 11], stderr);

    const flags = ['--against', app.url, '--runs', '5', '--max-runs', '5', '--fresh', '--no-pictures'];
    const gated = await probe([app.url, ...flags], installed);
    assert.deepEqual([gated.status, gated.records.length], [0, 5], gated.stderr);
  });
}
