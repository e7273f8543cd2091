// How often `probe --against` fails a build, in a real browser, on a React app with the simulated model: first a
// build that is identical to its baseline, and then one that waits 100 ms longer before each request.
// An argument sets the number of probes of each, which is 20 otherwise. One probe takes about a minute.
import { startChatApp } from '../support/audit.js';
import { startSimulatedModel } from '../support/model.js';
import { probe } from '../support/probe.js';

const PROBES = Number(process.argv[2] ?? 20);
const BUILDS = { 'An identical build': '', '100 ms more before the request': 'wait=100' };

const model = await startSimulatedModel('--rate', '200');
const app = await startChatApp(model.url);
const rows = {};
for (const [name, query] of Object.entries(BUILDS)) {
  const row = (rows[name] = { probes: PROBES, failed: 0, incomplete: 0, unclear: 0, 'most pairs': 0 });
  for (let count = 0; count < PROBES; count++) {
    const flags = ['--against', app.address(), '--no-pictures', '--format', 'json'];
    const { stdout, records } = await probe([app.address(query), ...flags]);
    const { outcome, unclear, reasons } = JSON.parse(stdout);
    if (outcome !== 'passed') row[outcome]++;
    row.unclear += unclear;
    row['most pairs'] = Math.max(row['most pairs'], records.length);
    console.error(`${name}, probe ${count + 1}: ${outcome}. ${reasons.join(' ')}`);
  }
}
console.table(rows);
app.close();
await model.close();
