// The course of an audit: each check on each build, and then the profiles.
import { firstLine } from '../driver/address.js';
import { describeBrowser, launch } from '../driver/browser.js';
import { progress } from '../terminal.js';
import wasm from '../wasm.js';
import { connect } from './connection.js';
import { runCheck } from './visit.js';

/**
 * Fills each build's `observed`. The first build is the one under audit, and any other its baseline.
 * It gives why it ended early, if it did, and how it measured.
 * @param {import('./visit.js').Build[]} builds
 * @param {import('./settings.js').Settings} settings
 * @param {AbortSignal} stopped
 */
export async function examine(builds, settings, stopped) {
  let browser;
  let failure;
  try {
    browser = await launch(settings);
    const lab = { browser, settings, stopped };
    progress('Asking one question, to see that the app uses the simulated model');
    for (const build of builds) await connect(lab, build);
    await runChecks(lab, builds);
    await profile(lab, builds[0]);
  } catch (error) {
    failure = firstLine(error);
  } finally {
    await browser?.close();
  }
  return { failure, conditions: browser ? describeBrowser(browser, settings) : [] };
}

/** @type {(lab: import('./visit.js').Lab, builds: import('./visit.js').Build[]) => Promise<void>} */
async function runChecks(lab, builds) {
  const { checks } = lab.settings;
  for (const [index, check] of checks.entries()) {
    progress(`Check ${index + 1} of ${checks.length}: ${check.title}`);
    // Each build goes first in turn, so that a machine that drifts favours neither.
    for (const build of index % 2 ? builds : builds.toReversed()) {
      const observed = await runCheck(lab, build, check);
      build.observed.push(observed);
      lab.stopped.throwIfAborted();
      for (const sentence of Object.values(observed.ending ?? {})) {
        progress(`  ${build.isBaseline ? 'In the baseline: ' : ''}${sentence}`);
      }
    }
  }
}

/** @type {(lab: import('./visit.js').Lab, build: import('./visit.js').Build) => Promise<void>} */
async function profile(lab, build) {
  for (const name of wasm.worthProfiling(JSON.stringify(build.observed))) {
    const check = lab.settings.checks.find((one) => one.name === name);
    const observed = build.observed.find((one) => one.name === name);
    if (!check || !observed || observed.profile) continue;
    progress(`Profiling ${check.title}, in a run that is not counted`);
    const again = await runCheck(lab, build, check, { isProfiled: true });
    lab.stopped.throwIfAborted();
    observed.profile = again.profile;
    if (!again.profile) progress(`  There is no profile. ${Object.values(again.ending ?? {})}`);
  }
}
