import { INTERRUPTED, stopSignal } from '../driver/signals.js';
import { BAD_INPUT, complain } from '../terminal.js';
import { resultsOf } from './results.js';
import { measure } from './session.js';
import { command, settingsOf } from './settings.js';

export default command.action(run);

/** @type {(address: string, values: Record<string, any>) => Promise<void>} */
async function run(address, values) {
  const settings = settingsOf(address, values);
  const results = await resultsOf(settings);
  const stopped = stopSignal();
  const { about, failure } = await measure(settings, results, stopped);
  if (results.kept > 0) await results.publish(about);

  if (stopped.aborted && !settings.watch)
    complain(`Stopped. Runs kept: ${results.kept} of ${settings.runs}.`, INTERRUPTED);
  else if (failure) complain(failure, BAD_INPUT);
  else if (results.kept === 0 && !settings.saveLogin) {
    complain('No answer was measured. If the app shows its answers whole, name its text box with --input.', BAD_INPUT);
  }
}
