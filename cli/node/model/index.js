import { once } from 'node:events';
import { Command } from 'commander';
import { portOption, wholeNumber } from '../arguments.js';
import { warn } from '../terminal.js';
import { DEFAULT_PACE } from './prompts.js';
import { createModelServer } from './server.js';

export default new Command('model')
  .summary('a simulated model to point your backend at')
  .description(
    "Serves a simulated model on 127.0.0.1, with OpenAI's chat completions and Responses and Anthropic's Messages " +
      'under /v1. It takes any key and any model name. The same question always gets the same words at the same ' +
      'times. The URL, without /v1, is the only line on stdout.',
  )
  .addOption(portOption())
  .option('--delay <MS>', 'from a request to its first token', wholeNumber(0, 60_000), DEFAULT_PACE.delay)
  .option('--rate <N>', 'tokens a second', wholeNumber(1, 10_000), DEFAULT_PACE.rate)
  .addHelpText(
    'after',
    `
A prompt such as "simulate table tokens=800 rate=100" chooses the answer:
  text       prose, code, table, formulas, cjk, unbroken, mixed, reasoning, tool
  failures   failure, rate-limit, retry, stream-error, cut
  settings   tokens=N, rate=N, delay=MS, reasoning=N, pause=MS, jitter=PERCENT, seed=N, instant`,
  )
  .action(run);

/** @param {{ port: number, delay: number, rate: number }} values */
async function run({ port, ...pace }) {
  const server = createModelServer(pace);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
  process.stdout.write(`${url}\n`);
  warn(`Start your backend with OPENAI_BASE_URL=${url}/v1 or ANTHROPIC_BASE_URL=${url}. Ctrl+C stops the model.`);
}
