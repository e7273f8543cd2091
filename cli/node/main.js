#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { BAD_INPUT, complain } from './terminal.js';

// Each file's default export is its command. What its action throws is printed, with exit code 2.
const COMMANDS = [
  import('./report.js'),
  import('./compare.js'),
  import('./probe/index.js'),
  import('./audit/index.js'),
  import('./model/index.js'),
  import('./path/index.js'),
  import('./origin/index.js'),
  import('./collect/index.js'),
  import('./analyze.js'),
  import('./otlp.js'),
  import('./trace.js'),
];

const program = new Command('streamgauge')
  .description('Measures how long users wait for a streamed LLM answer, and why.')
  .version(manifest.version, '-v, --version')
  .addHelpText(
    'after',
    `
With no log yet, start with probe.
Exit status: 0, or 1 if a target is missed, or 2 for what the command cannot use or reach.`,
  )
  .configureOutput({ outputError() {} })
  .exitOverride();

/** @param {Error} error */
function explain(error) {
  if (error instanceof WebAssembly.RuntimeError) {
    return "the log is too large for WebAssembly's 4 GiB of memory. Split it.";
  }
  if (!(error instanceof CommanderError)) return error.message;
  // The value of a mistyped option may be a credential.
  const problem = error.message.replace(/^error: /, '').replace(/^(unknown option '--[^=]*)=.*'/s, "$1'");
  return `${problem.replace('\n', ' ').replace(/\.?$/, '.')} See streamgauge --help.`;
}

// A reader that has seen enough, as `head` has, is no fault.
process.stdout.on('error', (error) => error.code === 'EPIPE' || complain(error.message, BAD_INPUT));

try {
  for (const { default: command } of await Promise.all(COMMANDS)) {
    program.addCommand(command.copyInheritedSettings(program));
  }
  if (process.argv.length === 2) program.help();
  await program.parseAsync();
} catch (/** @type {any} */ error) {
  // Commander also throws once it has printed the help or the version.
  if (error.exitCode === 0 || error.code === 'commander.help') process.exitCode = error.exitCode && BAD_INPUT;
  else complain(explain(error), BAD_INPUT);
}
