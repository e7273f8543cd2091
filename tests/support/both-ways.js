import assert from 'node:assert/strict';

/** Runs in the page. What the scenario returns and what reached the app's error handlers is the app's view. */
async function observe({ source, argument, kit, records }) {
  if (kit) await start();
  // oxlint-disable-next-line no-eval -- a page takes only JSON as an argument
  const result = await (0, eval)(`(${source})`)(argument);
  if (kit) await logged(records);
  // Long enough for an unhandled rejection, or a record too many, to show.
  await sleep(60);
  return { view: { result, escaped }, log: kit ? gauge.records() : [], warnings: said.warn };
}

/**
 * Runs a scenario without the kit and with it, and asserts that the app saw the same, and that
 * there are as many records as expected. Returns what the app saw, and the log.
 */
export async function bothWays(context, scenario, argument, { records = 1, body } = {}) {
  const run = (kit) => context.run(observe, { source: String(scenario), argument, kit, records }, { kit, body });
  const bare = await run(false);
  const measured = await run(true);
  assert.deepEqual(measured.view, bare.view);
  assert.deepEqual(measured.warnings, []);
  assert.equal(measured.log.length, records);
  return { ...measured.view, log: measured.log };
}
