// node pkg-config/build/index.js [--quick] [--package] [STEP...]: each step is the file of that name in this folder.
import { parseArgs } from 'node:util';

const STEPS = [
  'kit',
  'tokenizer',
  'overlay',
  'send',
  'site',
  'report',
  'command',
  'playwright',
  'types',
  'pack',
];

/** What `--package` leaves out: an install from git needs no site, and npm does its own packing. */
const OUTSIDE_THE_PACKAGE = ['site', 'pack'];

const { values, positionals } = parseArgs({
  options: { quick: { type: 'boolean' }, package: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((step) => !STEPS.includes(step));
if (unknown) {
  console.error(`There is no build step '${unknown}'. The steps are: ${STEPS.join(', ')}.`);
  process.exit(2);
}
for (const step of STEPS.filter((name) => positionals.length === 0 || positionals.includes(name))) {
  if (values.package && OUTSIDE_THE_PACKAGE.includes(step)) continue;
  console.error(`Building ${step}`);
  const { default: build } = await import(`./${step}.js`);
  try {
    await build({ quick: values.quick ?? false });
  } catch (error) {
    // Uncaught, it would be thrown again by Zopfli's handler, and Node would print that library's whole source.
    console.error(`The step '${step}' failed. ${error}`);
    process.exit(1);
  }
}
