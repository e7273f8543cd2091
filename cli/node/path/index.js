import { refuse, wholeNumber } from '../arguments.js';
import { BAD_INPUT, TARGET_MISSED, complain, printable, warn } from '../terminal.js';
import { judge } from './hop.js';
import { describe } from './printout.js';
import { requestIn } from './request.js';

export const help = `streamgauge path URL...

Sends the same request to each address, as a browser would, and names the first at which the stream is buffered.
List them from the backend outwards. A model's answers cost money; streamgauge origin serves a free test stream.

  --data BODY|@FILE        the request's body, which makes it a POST of JSON
  --header 'NAME: VALUE'   repeatable
  --curl FILE              the request as DevTools' "Copy as cURL" gives it, for bash or cmd; - is standard input.
                           It is parsed, never run. An address without a path takes this request's
  --timeout SECONDS        the longest that one request may take; default 30
  --format FORMAT          text (default) or json

Exit status: 0, or 1 if a buffer is found, or 2 if an address cannot be tested.
`;

/** @type {import('../arguments.js').Flags} */
export const flags = {
  data: { type: 'string' },
  header: { type: 'string', multiple: true, default: [] },
  curl: { type: 'string' },
  timeout: { type: 'string', default: '30' },
  format: { type: 'string', default: 'text' },
};

const MOST_SECONDS = 3600;

/**
 * @typedef {import('./hop.js').Judgement} Judgement
 * @typedef {Judgement & { url: string, without_compression: Judgement | null }} Hop
 */

/** @type {(values: Parameters<typeof requestIn>[0] & { timeout: string, format: string }, operands: string[]) => Promise<void>} */
export async function run(values, operands) {
  if (!['text', 'json'].includes(values.format)) refuse(`--format is text or json, not "${values.format}".`);
  const seconds = wholeNumber('--timeout', values.timeout);
  if (seconds < 1 || seconds > MOST_SECONDS) refuse(`--timeout is from 1 to ${MOST_SECONDS} seconds.`);
  const { request, addresses } = await requestIn(values, operands);
  const uncompressed = { ...request, headers: { ...request.headers, 'accept-encoding': 'identity' } };
  const mayCompress = request.headers['accept-encoding'] !== 'identity';
  const { length } = addresses;
  warn(
    `Making ${length} request${length === 1 ? '' : 's'}, one to each address` +
      (mayCompress ? `, and another without compression to each that buffers: ${length * 2} at most.` : '.'),
  );

  /** @type {Hop[]} */
  const hops = [];
  const options = { seconds, cleared: {} };
  for (const { url, shown } of addresses) {
    const { judgement, headers } = await judge(url, request, options);
    const again =
      judgement.delivery === 'buffered' && mayCompress ? await judge(url, uncompressed, options) : undefined;
    hops.push({ url: shown, ...judgement, without_compression: again?.judgement ?? null });
    if (judgement.delivery === 'smooth') options.cleared = headers;
  }

  const first = hops.find((hop) => hop.delivery === 'buffered');
  const json = () => JSON.stringify({ hops, first_buffered: first?.url ?? null }, null, 2).split('\n');
  process.stdout.write(`${(values.format === 'json' ? json() : describe(hops)).map(printable).join('\n')}\n`);
  if (first) process.exitCode = TARGET_MISSED;
  for (const { url, error } of hops) if (error) complain(`${url}: ${error}.`, BAD_INPUT);
}
