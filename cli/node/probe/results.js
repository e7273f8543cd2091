// What a probe keeps, writes and prints. The verdict is made in Rust, and this only passes it on.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readFiles } from '../files.js';
import { PICTURES_FILE, picturesBeside } from '../pictures.js';
import { print } from '../summaries.js';
import { progress } from '../terminal.js';
import wasm from '../wasm.js';

/**
 * @typedef {Awaited<ReturnType<typeof resultsOf>>} Results
 * @typedef {import('../pictures.js').Picture} Picture
 *
 * @typedef {object} About What the log does not say of itself. Rust's `report::About` documents each part.
 * @property {string} title
 * @property {string[][]} conditions
 * @property {{ runs: number | null, failure?: string, interrupted?: boolean, in_warmup?: boolean }} ending `runs` is null if any number will do.
 * @property {string} [baseline_title]
 */

/** @param {object} options */
function newRun(options) {
  const run = new wasm.Run(JSON.stringify({ groupBy: [], ...options }));
  run.keepSample();
  run.poolLoads();
  return run;
}

/**
 * Fails at once on a target, a baseline or a folder that would fail after the runs. `baseline` names an earlier log.
 * If `against` is set instead, the baseline's records come through `keepBaseline`.
 * @param {{ out: string, format: string, targets?: object, minMeasured?: number, baseline?: string, against?: unknown, saveLogin?: string }} settings
 */
export async function resultsOf({ out, format, targets, minMeasured, baseline, against, saveLogin }) {
  const names = ['log.jsonl', 'baseline.jsonl', 'report.html', 'failure.png', PICTURES_FILE];
  const [logFile, baselineFile, reportFile, failureFile, picturesFile] = names.map((name) => join(out, name));
  const [run, earlier] = [newRun({ targets, minMeasured }), newRun({})];
  // Read now, since it may be the log that this probe replaces.
  if (baseline) await readFiles(earlier, [baseline]);
  const earlierPictures = baseline ? picturesBeside(baseline) : [];

  /** @param {string[]} files */
  const remove = (...files) => files.forEach((file) => rmSync(file, { force: true }));
  try {
    mkdirSync(out, { recursive: true });
    // An earlier probe's files would pass for this one's. A log that serves as the baseline stays until it is replaced.
    const isBaseline = (/** @type {string} */ file) =>
      baseline && [resolve(file), resolve(out)].includes(resolve(baseline));
    const logs = [logFile, baselineFile].filter((file) => !isBaseline(file));
    if (!saveLogin) remove(reportFile, failureFile, picturesFile, ...logs);
  } catch (/** @type {any} */ error) {
    throw new Error(`--out ${out}: ${error.message}`, { cause: error });
  }

  /** @type {(into: any, file: string, record: object) => void} Written at once, so that a crash loses nothing. */
  function keep(into, file, record) {
    const json = JSON.stringify(record);
    if (into.records === 0) remove(file);
    appendFileSync(file, `${json}\n`);
    into.add(json);
  }

  /** @type {(about: object, as: string) => string} */
  const printout = (about, as) => wasm.printOverview(run, earlier, !!(baseline || against), JSON.stringify(about), as);

  const results = {
    /** How many records are in the log. */
    get kept() {
      return /** @type {number} */ (run.records);
    },
    failureFile,
    inWarmup: false,
    /** @type {Picture[]} */
    pictures: [],
    baselinePictures: earlierPictures,

    /** @type {(...records: object[]) => string} The sentence for the turn that has these records. */
    verdictOf: (...records) => wasm.verdictOf(records.map((record) => JSON.stringify(record))),

    /** @param {object} record */
    keep: (record) => keep(run, logFile, record),

    /** @param {object} record */
    keepBaseline: (record) => keep(earlier, baselineFile, record),

    /** @type {() => import('../summaries.js').Printout} The gate's verdict on the runs so far. */
    judge: () => JSON.parse(printout({}, 'json')),

    /** @param {About} given Writes the report, prints the result, and sets the exit code. */
    publish(given) {
      const { pictures, baselinePictures } = results;
      const about = { baseline_title: baseline, pictures, baseline_pictures: baselinePictures, ...given };
      writeFileSync(reportFile, JSON.parse(printout(about, 'html')).text);
      if (pictures.length > 0) writeFileSync(picturesFile, JSON.stringify(pictures));
      print(printout(about, format));
      progress('');
      progress(`Wrote ${reportFile}${results.kept > 0 ? ` and ${logFile}` : ''}`);
    },
  };
  return results;
}
