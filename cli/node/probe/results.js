// What a probe keeps, prints and is judged by.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { judged, readRun } from '../summaries.js';
import { complain, progress, TARGET_MISSED } from '../terminal.js';
import wasm from '../wasm.js';
import { isRatio } from './settings.js';

/** @typedef {Awaited<ReturnType<typeof resultsOf>>} Results */

/** Five runs on a quiet machine can tell apart waits that no reader could. */
const TOLERATED = { ratio: 1.1, ms: 50 };

/**
 * The rule for a baseline that no target is set against.
 * @param {Record<string, any>} metrics Those of a comparison.
 */
function regressions(metrics) {
  const change = metrics.perceived_ms ?? metrics.first_visible_ms;
  if (!change) return ['The baseline cannot be compared: one of the runs has no screen times.'];
  const isClear = change.verdict === 'worse' || change.interval === null;
  const hasRisen = isClear && change.ratio > TOLERATED.ratio && change.b - change.a > TOLERATED.ms;
  return hasRisen
    ? [`The median wait rose from ${Math.round(change.a)} ms in the baseline to ${Math.round(change.b)} ms.`]
    : [];
}

/** @param {string[]} failures */
const outcomeInMarkdown = (failures) =>
  failures.length === 0 ? '## Passed\n' : `## Failed\n\n${failures.map((line) => `- ${line}\n`).join('')}`;

/**
 * Fails at once on a target, a baseline or a folder that would fail after the runs.
 * @param {import('./settings.js').Settings} settings
 */
export async function resultsOf({ out, targets, minMeasured, baseline, format }) {
  const [logFile, reportFile, failureFile] = ['log.jsonl', 'report.html', 'failure.png'].map((name) => join(out, name));
  /** @param {boolean} ratios */
  const optionsFor = (ratios) => ({
    groupBy: [],
    minMeasured,
    targets: Object.fromEntries(Object.entries(targets).filter(([name]) => isRatio(name) === ratios)),
  });
  new wasm.Run(JSON.stringify({ targets })).free();
  // Read now, since it may be the log that this probe replaces.
  const before = baseline && (await readRun([baseline], { groupBy: [] }));
  try {
    mkdirSync(out, { recursive: true });
    // An earlier failure's picture would pass for this probe's.
    rmSync(failureFile, { force: true });
  } catch (/** @type {any} */ error) {
    throw new Error(`--out ${out}: ${error.message}`, { cause: error });
  }

  const results = {
    kept: 0,
    failureFile,
    /** @type {ReturnType<typeof import('./film.js').filmstrip>} */
    pictures: [],

    /** @type {(record: object) => string} */
    verdictOf: (record) => wasm.verdictOf(JSON.stringify(record)),

    /** @param {object} record Written at once. An earlier probe's files stay until there is one. */
    keep(record) {
      if (results.kept++ === 0) for (const file of [logFile, reportFile]) rmSync(file, { force: true });
      appendFileSync(logFile, `${JSON.stringify(record)}\n`);
    },

    /** @param {{ title: string, conditions: string[][] }} about */
    async publish(about) {
      const run = await readRun([logFile], optionsFor(false), { sample: true });
      const overview = (/** @type {string} */ as) =>
        wasm.printOverview(run, JSON.stringify({ ...about, pictures: results.pictures }), as);
      writeFileSync(reportFile, JSON.parse(overview('html')).text);
      const parts = [judged(overview(format), optionsFor(false)), ...(before ? [await compareWith(before)] : [])];
      const failures = parts.flatMap((part) => part.failures);
      const isGate = before || Object.keys(targets).length > 0;
      // A terminal ends with the failures, but a pull request shows only this text.
      if (format === 'markdown' && isGate) process.stdout.write(`${outcomeInMarkdown(failures)}\n`);
      process.stdout.write(parts.map((part) => part.text).join('\n'));
      for (const line of failures) complain(line, TARGET_MISSED);
      progress('');
      progress(`Wrote ${reportFile} and ${logFile}`);
    },
  };

  /** @param {any} earlier */
  async function compareWith(earlier) {
    const options = optionsFor(true);
    const now = await readRun([logFile], options);
    const comparison = (/** @type {string} */ as) =>
      wasm.printComparison(earlier, now, baseline, 'this run', as, false);
    const { text, failures } = judged(comparison(format), options);
    const hasOwnRule = Object.keys(options.targets).length > 0;
    return {
      text,
      failures: hasOwnRule ? failures : regressions(JSON.parse(JSON.parse(comparison('json')).text).metrics),
    };
  }

  return results;
}
