import type { Tokenizer } from './index.js';

export interface O200k extends Tokenizer {
  /**
   * One string for each token; joined, they are the text. A character that spans several tokens is in the last of
   * them, so a string can be empty.
   */
  split(text: string): Promise<string[]>;
}

/**
 * OpenAI's o200k_base, which is also its `name`. It is loaded on first use and runs in a Worker.
 * Its promises reject if it cannot be loaded, and records then carry the estimate. `<|endoftext|>` and the like are
 * ordinary text. A run of over 65,536 white-space characters is counted in parts of that length.
 */
export function o200k(): O200k;
