import { BAD_INPUT, complain } from '../terminal.js';
import { resultsOf } from './results.js';
import { measure } from './session.js';
import { settingsOf } from './settings.js';

export { flags, help } from './settings.js';

const INTERRUPTED = 130;

/** @type {import('../commands.js').Command['run']} */
export async function run(values, operands) {
  const settings = settingsOf(values, operands);
  const results = await resultsOf(settings);
  let interrupted = false;
  const stopped = new Promise((resolve) => {
    // A second signal ends the command at once, and Playwright kills the browser as it exits.
    const stop = () => (interrupted ? process.exit(INTERRUPTED) : resolve((interrupted = true)));
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  });

  const { about, failure } = await measure(settings, results, stopped);
  if (results.kept > 0) await results.publish(about);

  if (interrupted && !settings.watch) complain(`Stopped. Runs kept: ${results.kept} of ${settings.runs}.`, INTERRUPTED);
  else if (failure) complain(failure, BAD_INPUT);
  else if (results.kept === 0 && !settings.saveLogin) {
    complain('No answer was measured. If the app shows its answers whole, name its text box with --input.', BAD_INPUT);
  }
}
