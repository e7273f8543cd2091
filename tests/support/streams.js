// Scripted responses for server.js. A step is [ms after the request, what to write].

export const sse = (data, name) =>
  `${name ? `event: ${name}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;

export const chatEvent = (delta, finishReason = null) =>
  sse({ id: 'chatcmpl-1', model: 'test-model', choices: [{ index: 0, delta, finish_reason: finishReason }] });

export const chatUsage = (usage) => sse({ choices: [], usage });

export const CHAT_ENDING = chatEvent({}, 'stop') + sse('[DONE]');

const VOCABULARY = 'river stone light paper cloud green table music north water glass field'.split(' ');

/** Prose in deltas of one word, the same for the same seed. */
export function words(count, seed = 1) {
  let state = seed;
  return Array.from({ length: count }, (_, index) => {
    state = (state * 48271) % 2147483647;
    const word = VOCABULARY[state % VOCABULARY.length];
    if (index % 12 === 11) return ` ${word}.`;
    return `${index ? ' ' : ''}${index % 12 ? word : word[0].toUpperCase() + word.slice(1)}`;
  });
}

/** Steps that write each piece `gap` ms after the last, from `start`. */
export const paced = (pieces, { start = 0, gap = 20 } = {}) =>
  pieces.map((piece, index) => [start + index * gap, piece]);

/** An OpenAI chat stream: a role-only event, then a delta for each string, then the ending. */
export function chatStream(deltas, { start = 100, gap = 20, usage = true } = {}) {
  const counts = usage ? chatUsage({ prompt_tokens: 9, completion_tokens: deltas.length }) : '';
  const events = [...deltas.map((content) => chatEvent({ content })), chatEvent({}, 'stop') + counts + sse('[DONE]')];
  return { steps: [[Math.min(50, start), chatEvent({ role: 'assistant' })], ...paced(events, { start, gap })] };
}
