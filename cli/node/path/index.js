import { Command } from 'commander';
import { formatOption, repeatable, wholeNumber } from '../arguments.js';
import { BAD_INPUT, TARGET_MISSED, complain, printable, warn } from '../terminal.js';
import { judge } from './hop.js';
import { describe } from './printout.js';
import { requestIn } from './request.js';

export default new Command('path')
  .summary('the first of these addresses at which a stream is buffered')
  .description(
    'Sends the same request to each address, as a browser would, and names the first at which the stream is ' +
      "buffered. A model's answers cost money; streamgauge origin serves a free test stream.",
  )
  .argument('[URL...]', 'the addresses, from the backend outwards')
  .option('--data <BODY|@FILE>', "the request's body, which makes it a POST of JSON")
  .option('--header <NAME: VALUE>', 'a request header; repeatable', repeatable)
  .option(
    '--curl <FILE>',
    'the request as "Copy as cURL" in DevTools gives it, for bash or cmd; - is standard input. ' +
      "It is parsed, never run. An address without a path takes this request's",
  )
  .option('--insecure', 'accept any certificate, such as a self-signed one')
  .option('--timeout <SECONDS>', 'the longest that one request may take', wholeNumber(1, 3600), 30)
  .addOption(formatOption(['text', 'json']))
  .addHelpText('after', '\nExit status: 0, or 1 if a buffer is found, or 2 if an address cannot be tested.')
  .action(run);

/**
 * @typedef {import('./hop.js').Judgement} Judgement
 * @typedef {Judgement & { url: string, without_compression: Judgement | null }} Hop
 */

/** @type {(operands: string[], values: Parameters<typeof requestIn>[0] & { timeout: number, format: string }) => Promise<void>} */
async function run(operands, values) {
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
  const options = { seconds: values.timeout, cleared: {} };
  /** @type {string | undefined} The first address whose stream flowed with `X-Accel-Buffering: no`. */
  let optedOutAt;
  for (const { url, shown } of addresses) {
    const { judgement, headers } = await judge(url, request, options);
    const again =
      judgement.delivery === 'buffered' && mayCompress ? await judge(url, uncompressed, options) : undefined;
    hops.push({ url: shown, ...judgement, without_compression: again?.judgement ?? null });
    if (judgement.delivery !== 'smooth') continue;
    options.cleared = headers;
    if (headers['x-accel-buffering']?.includes('no')) optedOutAt ??= shown;
  }

  const first = hops.find((hop) => hop.delivery === 'buffered');
  const json = () => JSON.stringify({ hops, first_buffered: first?.url ?? null }, null, 2).split('\n');
  process.stdout.write(
    `${(values.format === 'json' ? json() : describe(hops, optedOutAt)).map(printable).join('\n')}\n`,
  );
  if (first) process.exitCode = TARGET_MISSED;
  for (const { url, error } of hops) if (error) complain(`${url}: ${error}.`, BAD_INPUT);
}
