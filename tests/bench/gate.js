// How often the default gate fails a build, on seeded pairs of made-up runs with a noisy model.
// The targets: at most 1% of identical builds, and at least 95% of those with a regression in the page.

import { compare } from '../../dist/npm/report.js';
import { makeRecords } from '../support/logs.js';

const [PAIRS, RUNS] = [Number(process.env.PAIRS ?? 1000), 10];

let seed = 25;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const logNormal = (median, spread) => Math.round(10 * median * Math.exp(spread * normal())) / 10;
/** One run in twenty meets a busy machine. */
const hiccup = () => (random() < 0.05 ? logNormal(80, 0.5) : 0);

function measure({ beforeRequest = 0, afterArrival = 0, freeze = 200 }) {
  return makeRecords(RUNS, (prompt) => {
    const arrived = logNormal(700, 0.5);
    const [delay, lag] = [beforeRequest + logNormal(8, 0.5) + hiccup(), afterArrival + logNormal(20, 0.4) + hiccup()];
    const frame = logNormal(freeze, 0.25) + hiccup();
    return {
      prompt_hash: `prompt-${prompt}`,
      input_delay_ms: delay,
      first_token_ms: arrived,
      first_answer_ms: arrived,
      first_visible_ms: arrived + lag,
      render: { gap_max_ms: frame + logNormal(40, 0.8) },
      render_lag_ms: { p95: lag + frame * random() },
      responsiveness: { longest_frame_ms: frame, frozen_ms: Math.max(frame - 50, 0) + logNormal(30, 0.8) },
    };
  });
}

const share = (pairs) => `${pairs} of ${PAIRS.toLocaleString('en')}`;

/** The command's gate fails exactly if a check of the comparison is worse. */
function trial(build, options) {
  const counts = { failed: 0, missed: 0, changed: 0 };
  for (let pair = 0; pair < PAIRS; pair++) {
    const { checks, budgets, metrics } = compare(measure({}), measure(build), options);
    counts.failed += checks.some(({ status }) => status === 'worse');
    counts.missed += budgets.some(({ met }) => !met);
    counts.changed += Object.values(metrics).some(({ verdict }) => verdict !== 'unclear');
  }
  return counts;
}

const same = trial({}, { targets: { 'perceived_ms.ratio': 1.1 } });
console.log(
  `Identical builds that fail: ${share(same.failed)}. Target, 1%: ${same.failed <= PAIRS / 100 ? 'met' : 'MISSED'}`,
);
console.log(`  that miss perceived_ms.ratio=1.1: ${share(same.missed)}`);
console.log(`  that show any metric as better or worse: ${share(same.changed)}`);
for (const [name, build] of [
  ['200 ms more before the request', { beforeRequest: 200 }],
  ['200 ms more after arrival', { afterArrival: 200 }],
  ['A longest freeze of 600 ms instead of 200', { freeze: 600 }],
]) {
  const { failed } = trial(build);
  console.log(`${name}, caught: ${share(failed)}. Target, 95%: ${failed >= 0.95 * PAIRS ? 'met' : 'MISSED'}`);
}
