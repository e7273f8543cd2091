// The command line of `audit`, checked before a browser starts.
import { join } from 'node:path';
import { Command } from 'commander';
import { formatOption, refuse, repeatable } from '../arguments.js';
import { addressOf } from '../driver/address.js';
import { driverSettingsOf, withDriverOptions } from '../driver/options.js';
import { optionsOf } from '../summaries.js';
import { CHECKS } from './checks.js';

/** @typedef {ReturnType<typeof settingsOf>} Settings */

const NAMES = CHECKS.map(({ name }) => name);

export const command = withDriverOptions(new Command('audit'), 60)
  .summary('find what makes a chat freeze, lag or flicker, and the code to blame')
  .description(
    'Examines a chat app whose backend talks to streamgauge model. It asks for long answers of each kind, types, ' +
      'scrolls up and presses Stop in mid-answer, and builds a long conversation. ' +
      'Writes DIR/report.html, DIR/log.jsonl and CPU profiles for DevTools.',
  )
  .optionsGroup('The audit:')
  .option('--check <NAME,...>', `run only these of ${NAMES.join(', ')}; repeatable`, repeatable)
  .option('--stop <SELECTOR>', 'the control that stops an answer, if it is not found')
  .option('--against <URL>', 'audit this running build too, and exit with 1 if the first is clearly worse')
  .option(
    '--target <NAME=LIMIT>',
    'exit with 1 if it is missed, as in responsiveness.frozen_ms.max=200; repeatable',
    repeatable,
  )
  .option('--min-measured <SHARE>', 'a target misses unless this share of the answers has its figure (default: 0.9)')
  .option('--out <DIR>', 'where the files go', 'streamgauge-audit')
  .addOption(formatOption(['table', 'markdown', 'json']))
  .addHelpText(
    'after',
    '\nExit status: 0 whatever it finds; 1 if --against or --target fails; 2 if the app could not be examined to the end; 130 after Ctrl-C.',
  );

/**
 * @param {string} address
 * @param {Record<string, any>} values
 */
export function settingsOf(address, values) {
  /** @type {string[]} */
  const names =
    values.check
      ?.join(',')
      .split(',')
      .map((/** @type {string} */ name) => name.trim()) ?? NAMES;
  const unknown = names.find((name) => !NAMES.includes(name));
  if (unknown !== undefined) refuse(`There is no check "${unknown}". The checks are ${NAMES.join(', ')}.`);
  const { targets, minMeasured } = optionsOf(values);
  const ratio = Object.keys(targets).find((name) => name.endsWith('.ratio'));
  if (ratio && !values.against) refuse(`The target ${ratio} needs --against.`);
  return {
    ...driverSettingsOf(values),
    address: addressOf(address),
    against: values.against === undefined ? undefined : addressOf(values.against),
    checks: CHECKS.filter(({ name }) => names.includes(name)),
    stop: /** @type {string | undefined} */ (values.stop),
    out: /** @type {string} */ (values.out),
    failureFile: join(values.out, 'failure.png'),
    format: /** @type {string} */ (values.format),
    targets,
    minMeasured,
  };
}
