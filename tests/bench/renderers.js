// What a frame costs with each Markdown renderer, by the audit's own workloads on the React app of tests/pages/audit.
// Arguments choose renderers by name.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { audit, startChatApp } from '../support/audit.js';
import { startSimulatedModel } from '../support/model.js';
import { ROOT } from '../support/server.js';

const RENDERERS = ['marked', 'react-markdown', 'streamdown', 'streaming-markdown'];
const WORKLOADS = ['prose', 'unbroken', 'cjk', 'code', 'table', 'formulas', 'mixed'];

const versionOf = (name) => JSON.parse(readFileSync(join(ROOT, 'tests/node_modules', name, 'package.json'))).version;

const model = await startSimulatedModel();
const app = await startChatApp(model.url);
const tables = { frame_ms: {}, longest_frame_ms: {}, markup_ms: {} };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : RENDERERS) {
  const { checks, verdict, outcome } = await audit([app.address(`renderer=${name}`), '--check', WORKLOADS.join()]);
  if (outcome !== 'passed') throw new Error(`${name}: ${verdict}`);
  for (const [figure, table] of Object.entries(tables)) {
    const cells = checks.map((check) => [check.name, check.ending?.froze ? 'froze' : check[figure]]);
    table[`${name} ${versionOf(name)}`] = Object.fromEntries(cells);
  }
}
for (const [figure, title] of Object.entries({
  frame_ms: "Main-thread CPU for a frame in the answer's last quarter, ms: script, style, layout and paint",
  longest_frame_ms: 'The longest frame, ms',
  markup_ms: 'Time for which raw Markdown showed, ms',
})) {
  console.log(title);
  console.table(tables[figure], WORKLOADS);
}
app.close();
await model.close();
