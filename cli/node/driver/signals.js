import { Failure } from './failure.js';

export const INTERRUPTED = 130;

/**
 * Turns Ctrl-C and its like into an AbortSignal, so that what was measured can be kept.
 * A second one ends the command at once, and Playwright kills the browser as it exits.
 */
export function stopSignal() {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () =>
      controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort(new Failure(`Stopped by ${name}`)),
    );
  }
  return controller.signal;
}
