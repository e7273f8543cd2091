import { renameSync } from 'node:fs';
import { inRoot, run } from './run.js';

export default function pack() {
  const [{ filename }] = JSON.parse(run('npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', 'dist']));
  renameSync(inRoot('dist', filename), inRoot('dist/streamgauge.tgz'));
}
