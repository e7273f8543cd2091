#!/usr/bin/env node
import glue from 'glue:streamgauge-command';
import wasm from 'wasm:streamgauge-command';
import manifest from '../../package.json' with { type: 'json' };
import { parseCommandLine } from './command/arguments.js';
import { readFiles } from './command/files.js';
import { HELP } from './command/help.js';

const TARGET_MISSED = 1;
const BAD_INPUT = 2;

/** @type {(message: string, exitCode: number) => void} */
function complain(message, exitCode) {
  process.stderr.write(`streamgauge: ${glue.printable(message)}\n`);
  process.exitCode = exitCode;
}

function main() {
  const { command, files, format, all, options } = parseCommandLine(process.argv.slice(2));
  if (command === 'help') return process.stdout.write(HELP);
  if (command === 'version') return process.stdout.write(`${manifest.version}\n`);

  const { Export, Run, printComparison, printReport } = glue;
  if (command === 'otlp' || command === 'trace') {
    return process.stdout.write(readFiles(new Export(), files).print(command));
  }
  /** @param {string[]} paths */
  const run = (paths) => readFiles(new Run(JSON.stringify(options)), paths);
  const { text, checked, missed } = JSON.parse(
    command === 'report'
      ? printReport(run(files), format, all)
      : printComparison(run([files[0]]), run([files[1]]), ...files, format, all),
  );
  process.stdout.write(text);
  for (const line of missed) complain(line, TARGET_MISSED);
  if (checked === 0 && Object.keys(options.targets).length > 0) {
    complain('No request is left to hold to the targets.', TARGET_MISSED);
  }
}

// A reader that has seen enough, as `head` has, is no fault.
process.stdout.on('error', (error) => error.code === 'EPIPE' || complain(error.message, BAD_INPUT));

glue.initSync({ module: Buffer.from(wasm, 'base64') });

try {
  main();
} catch (error) {
  if (error instanceof WebAssembly.RuntimeError) {
    process.stderr.write("streamgauge: the log is too large for WebAssembly's 4 GiB of memory. Split it.\n");
    process.exitCode = BAD_INPUT;
  } else {
    complain(/** @type {Error} */ (error).message, BAD_INPUT);
  }
}
