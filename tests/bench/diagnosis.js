// The confusion table of the diagnosis on simulated streams. The simulator is a native test, which prints it.
import { spawnSync } from 'node:child_process';

const test = ['test', '--quiet', '--package', 'streamgauge', '--features', 'report', '--test', 'simulation', '--', '--nocapture'];
process.exitCode = spawnSync('cargo', test, { stdio: 'inherit' }).status ?? 1;
