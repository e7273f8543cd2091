// The options of every command that drives a browser.
import { InvalidArgumentError, Option } from 'commander';
import { number, repeatable } from '../arguments.js';
import { readLogin } from './login.js';

/** @typedef {ReturnType<typeof driverSettingsOf>} DriverSettings */

/** Lighthouse's slowdown from a desktop to a mid-range phone. */
const PHONE_CPU = 4;

/** @param {string} text */
function atLeastOne(text) {
  const value = number(text) ?? 0;
  if (value >= 1 && value < 1e6) return value;
  throw new InvalidArgumentError('It takes a number from 1.');
}

/** @type {(command: import('commander').Command, timeoutSeconds: number) => import('commander').Command} */
export const withDriverOptions = (command, timeoutSeconds) =>
  command
    .argument('<URL>', "the chat's address, such as http://localhost:7860")
    .optionsGroup('The app:')
    .option('--input <SELECTOR>', 'the text box, if the wrong one is chosen')
    .option('--send <SELECTOR>', 'the control that sends a prompt, if it is not found')
    .option('--click <SELECTOR>', "click this first, such as a chat's launcher; repeatable", repeatable)
    .option('--login <FILE>', 'start with a login that probe --save-login saved, or any Playwright storage state')
    .option('--insecure', 'accept any certificate, such as a self-signed one')
    .option('--timeout <SECONDS>', 'the longest wait for the page, or for one answer', atLeastOne, timeoutSeconds)
    .optionsGroup('The browser:')
    .option('--phone', `a phone's screen, a CPU ${PHONE_CPU} times slower, and 1.6 Mbit/s`)
    .option('--cpu <N>', 'a CPU N times slower', atLeastOne)
    .addOption(new Option('--browser <PATH>', 'Chrome, Edge or Chromium; else the one installed').env('CHROME_PATH'));

/** @param {Record<string, any>} values */
export const driverSettingsOf = (values) => ({
  /** Whether the browser has a window, in which a person asks. */
  watch: Boolean(values.watch || values.saveLogin),
  input: /** @type {string | undefined} */ (values.input),
  send: /** @type {string | undefined} */ (values.send),
  clicks: /** @type {string[]} */ (values.click ?? []),
  login: values.login ? readLogin(values.login) : undefined,
  insecure: Boolean(values.insecure),
  /** In milliseconds. */
  timeout: values.timeout * 1000,
  phone: Boolean(values.phone),
  cpu: /** @type {number} */ (values.cpu ?? (values.phone ? PHONE_CPU : 1)),
  browser: /** @type {string | undefined} */ (values.browser),
});
