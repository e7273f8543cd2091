import { setTimeout as sleep } from 'node:timers/promises';

const SENTENCE =
  'This test answer is written a word at a time, and each word says when it left the server, so any delay on its way to you can be measured. ';
/** About 25 kB in 3 s: several blocks of any usual buffer, and several periods of any usual timer. */
const WORDS = SENTENCE.repeat(5).split(/(?<= )/);

/**
 * From 8 to 32 ms, in slow waves. At a steady pace a timer's bursts would be of one size, like a buffer's.
 * @param {number} index
 */
const gapAfter = (index) => 20 + 12 * Math.sin(index / 9);

/** @type {(delta: object, finishReason: string | null) => string} */
function event(delta, finishReason) {
  const choices = [{ index: 0, delta, finish_reason: finishReason }];
  const chunk = { object: 'chat.completion.chunk', model: 'streamgauge-origin', choices };
  return `: t=${Math.round(performance.now())}\ndata: ${JSON.stringify(chunk)}\n\n`;
}

/**
 * Writes an answer in OpenAI's format, with a timestamp before each event, until it ends or the client leaves.
 * @param {import('node:http').ServerResponse} response
 */
export async function writeStream(response) {
  for (const [index, content] of WORDS.entries()) {
    if (response.destroyed) return;
    response.write(event({ content }, null));
    await sleep(gapAfter(index));
  }
  response.end(`${event({}, 'stop')}data: [DONE]\n\n`);
}
