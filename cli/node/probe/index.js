import { INTERRUPTED, stopSignal } from '../driver/signals.js';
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
  if (settings.saveLogin && results.kept === 0 && !failure) return;

  const interrupted = stopped.aborted && !settings.watch;
  const runs = settings.watch ? null : settings.runs;
  results.publish({ ...about, ending: { runs, failure, interrupted, in_warmup: results.inWarmup } });
  if (interrupted) process.exitCode = INTERRUPTED;
}
