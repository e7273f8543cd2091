import { once } from 'node:events';
import { Command } from 'commander';
import { portOption, refuse, repeatable, wholeNumber } from '../arguments.js';
import { causeOf } from '../files.js';
import { warn } from '../terminal.js';
import { createCollector, MAX_BODY_MIB } from './server.js';
import { deleteOldDays, openStore } from './store.js';

export default new Command('collect')
  .summary('receive records from streamgauge/send')
  .description(
    'Receives records from streamgauge/send, and appends them to DIR/YYYY-MM-DD.jsonl by UTC day of receipt. ' +
      `POST / takes up to ${MAX_BODY_MIB} MiB of JSONL, and answers 204 once it is on disk. ` +
      'Prints its URL when it is ready.',
  )
  .requiredOption(
    '--dir <DIR>',
    'the folder for its logs, made if it is missing. Several collectors may share one on a local disk',
  )
  .addOption(portOption())
  .option('--host <ADDRESS>', 'it has no TLS or login, so put your proxy before it', '127.0.0.1')
  .option(
    '--allow-origin <URL>',
    "a site whose pages may send, as in https://app.example, or '*'; repeatable. " +
      'Requests without an Origin header are always taken',
    repeatable,
  )
  .option(
    '--keep-days <N>',
    'delete the files of days that ended more than N days ago (default: keep all)',
    wholeNumber(1),
  )
  .action(run);

const DELETE_EVERY_MS = 3_600_000;
/** How long requests under way may take once it is told to stop. */
const STOP_WITHIN_MS = 5000;

/** @param {{ dir: string, port: number, host: string, allowOrigin?: string[], keepDays?: number }} values */
async function run({ dir, port, host, allowOrigin = [], keepDays }) {
  if (!dir) refuse('collect needs --dir, the folder for its logs.');
  // Node takes an empty host for every interface.
  if (host === '') refuse('--host takes an address, such as 0.0.0.0.');
  const origins = allowOrigin.map(originOf);

  const store = await openStore(dir).catch(failure(dir));
  const server = createCollector(store, origins);
  await once(server.listen(port, host), 'listening').catch(failure(`${host} port ${port}`));
  if (keepDays) {
    const deleteOld = () => deleteOldDays(dir, keepDays).catch((error) => warn(`${dir}: ${causeOf(error)}`));
    await deleteOld();
    setInterval(deleteOld, DELETE_EVERY_MS).unref();
  }
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      server.close();
      setTimeout(() => server.closeAllConnections(), STOP_WITHIN_MS).unref();
    });
  }
  const { address, port: bound } = /** @type {import('node:net').AddressInfo} */ (server.address());
  process.stdout.write(`http://${address.includes(':') ? `[${address}]` : address}:${bound}/\n`);
  if (process.stderr.isTTY) warn(`Records that are posted to this URL go to ${dir}. Ctrl+C stops the collector.`);
}

/** @type {(what: string) => (error: unknown) => never} */
const failure = (what) => (error) => {
  throw new Error(`${what}: ${causeOf(error)}`, { cause: error });
};

/** @param {string} url */
function originOf(url) {
  if (url === '*') return url;
  const { protocol, host } = URL.canParse(url) ? new URL(url) : { protocol: '', host: '' };
  const isOneSite = host !== '' && !host.includes('*');
  return isOneSite
    ? `${protocol}//${host}`
    : refuse(`--allow-origin is written like https://app.example, not "${url}".`);
}
