// The confusion table of the diagnosis on simulated streams. The simulator is a native test, which prints it.
//
// The mix:
// - Source: 5 to 3,000 tokens/s, 5 to 2,000 tokens, a start of 0.1 to 4 s, jitter; pauses (20%), coarse deltas (15%),
//   speculative decoding, padding, plain text (8%), server timestamps (20% of the rest).
// - Buffer: none (50%); blocks as nginx and Apache make them, of usual and odd sizes; the whole body; a held start;
//   HAProxy's timer and a ticking one; a content filter.
// - Network: TCP packets with slow start, 2 to 200 ms round trips, 2 to 200 Mbit/s, jitter; 0.1 to 2% loss on a quarter of the streams.
// - Page: fetch, XHR (10%), EventSource (15%); the app's work on each read; a coarse clock and WebKit's split reads; a busy thread (20%).
//
// A buffer's true cost is the longest that it delayed any text. One that let nothing go before the close counts as `whole-body`.
// An endpoint keeps one model, buffer and transport; its twenty answers have their own lengths, networks and pages.
// The thresholds were chosen on seeds below 50,000, and the manual's figures are from seed 1,000,000 on. SEED sets another.
import { spawnSync } from 'node:child_process';

const test = [
  'test',
  '--quiet',
  '--package',
  'streamgauge',
  '--features',
  'report',
  '--test',
  'simulation',
  '--',
  '--nocapture',
];
process.exitCode = spawnSync('cargo', test, { stdio: 'inherit' }).status ?? 1;
