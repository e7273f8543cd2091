// node pkg-config/build/index.js [--quick] [--package] [STEP...]: each step is the file of that name in this folder.
import { parseArgs } from 'node:util';

/** @type {Record<string, string>} */
const STEPS = {
  kit: 'the measuring script',
  tokenizer: 'the tokenizer and its vocabulary',
  overlay: 'the overlay',
  send: 'the script that sends records',
  site: 'the demo site, which takes longest',
  report: 'the report module',
  command: 'the command',
  playwright: 'the Playwright helper',
  types: 'the TypeScript declarations',
  pack: 'the npm tarball',
};
const NAMES = Object.keys(STEPS);

/** What `--package` leaves out: an install from git needs no site, and npm does its own packing. */
const OUTSIDE_THE_PACKAGE = ['site', 'pack'];

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, package: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((step) => !NAMES.includes(step));
if (unknown) {
  console.error(`There is no build step '${unknown}'. The steps are: ${NAMES.join(', ')}.`);
  process.exit(2);
}
const steps = NAMES.filter((name) => positionals.length === 0 || positionals.includes(name)).filter(
  (name) => !(values.package && OUTSIDE_THE_PACKAGE.includes(name)),
);
for (const [index, step] of steps.entries()) {
  console.error(`Building ${step} (${index + 1} of ${steps.length}): ${STEPS[step]}`);
  const { default: build } = await import(`./${step}.js`);
  try {
    await build({ quick: values.quick ?? false });
  } catch (error) {
    console.error(`The step '${step}' failed. ${error}`);
    process.exit(1);
  }
}
