import type { GaugeRecord, Options } from './index.js';

/** The options of `install` that are plain data, and so can be handed to a page. */
export interface MeasureOptions extends Omit<
  Options,
  'match' | 'ignore' | 'describe' | 'decoder' | 'answerRoot' | 'tokenizer' | 'keep' | 'page'
> {
  match?: string | RegExp | (string | RegExp)[];
  ignore?: string | RegExp | (string | RegExp)[];
  answerRoot?: string;
  page?: string;
  /** How long `answer` waits, in milliseconds. Default 120,000. */
  timeout?: number;
}

export interface Meter {
  /**
   * Runs the action that sends a prompt, and waits for the whole turn, with its tool calls and retries.
   * It gives the turn's last record, whose `turn` has the final figures.
   * A request that failed has a record too. Rejects if there is no record in time.
   */
  answer(action: () => Promise<unknown>): Promise<GaugeRecord>;
  /** Every record so far, from all frames and across navigations. */
  records(): Promise<GaugeRecord[]>;
}

/**
 * Measures every frame of a page from its next navigation on.
 * @param page A Page of any Playwright package.
 */
export function measure(page: unknown, options?: MeasureOptions): Promise<Meter>;
