#!/usr/bin/env node
import manifest from '../../package.json' with { type: 'json' };
import { commandIn, oneOf, parseFlags, refuse } from './arguments.js';
import { COMMANDS, overview } from './commands.js';
import { BAD_INPUT, complain } from './terminal.js';

/** @param {string[]} args */
async function main(args) {
  const { name, wantsHelp, wantsVersion } = commandIn(args);
  if (wantsVersion) return process.stdout.write(`${manifest.version}\n`);
  const listed = COMMANDS.get(name);
  if (!listed && wantsHelp) return process.stdout.write(overview());
  if (!listed) return refuse(`The command is ${oneOf([...COMMANDS.keys()])}, not "${name}".`);

  const command = await listed.load();
  if (wantsHelp) return process.stdout.write(command.help);
  const { values, operands } = parseFlags(name, args, command.flags);
  return command.run(values, operands);
}

// A reader that has seen enough, as `head` has, is no fault.
process.stdout.on('error', (error) => error.code === 'EPIPE' || complain(error.message, BAD_INPUT));

main(process.argv.slice(2)).catch((error) => {
  const outOfMemory = error instanceof WebAssembly.RuntimeError;
  complain(
    outOfMemory ? "the log is too large for WebAssembly's 4 GiB of memory. Split it." : error.message,
    BAD_INPUT,
  );
});
