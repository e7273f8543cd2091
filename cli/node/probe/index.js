import { BAD_INPUT, complain } from '../terminal.js';
import { resultsOf } from './results.js';
import { measure } from './session.js';
import { command, settingsOf } from './settings.js';

export default command.action(run);

const INTERRUPTED = 130;

/** @type {(address: string, values: Record<string, any>) => Promise<void>} */
async function run(address, values) {
  const settings = settingsOf(address, values);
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
