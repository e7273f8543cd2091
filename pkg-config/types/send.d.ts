import type { Gauge } from './index.js';

export interface SendOptions {
  /** `streamgauge collect`, an endpoint of your own that takes JSONL, or an OpenTelemetry collector's `/v1/traces`. */
  url: string;
  /** Default 'jsonl'. 'otlp' is OTLP/HTTP JSON, with a span for each record and one for each turn. */
  format?: 'jsonl' | 'otlp';
  /** The spans' `service.name`. Default 'streamgauge'. */
  serviceName?: string;
  /** Added to each request. */
  headers?: Record<string, string>;
  /**
   * Keep what is unsent in localStorage, until this page or another delivers it. All tabs together use at most 500 kB.
   * Few tracing backends drop copies. So spans are kept only once the page is hidden or the collector fails, and not
   * if they go in a closing page's last request.
   * Default true.
   */
  storage?: boolean;
}

/**
 * Sends each record from now on, in batches, and what is left when the page goes away. Returns the function
 * that stops it. Without a DOM it does nothing.
 *
 * A batch goes after 2 s, or at once from 16 kB, and has at most 256 kB. After a network failure, a 401, a 408, a 429, a 5xx or a
 * login page it is tried again in 1 s, doubling to 60 s, or as `Retry-After` says. OTLP is not tried again after a 408, or a 5xx
 * other than 502 to 504. Any other error drops it, with a warning. Past 4 MB of unsent records, timelines and text are dropped,
 * and then the oldest records. A record over 1 MB loses its text. A closing page uses at most 16 kB of the 64 kB that browsers
 * then allow, after the app's own `pagehide` and `visibilitychange` listeners have run.
 */
export function send(gauge: Gauge, options: SendOptions): () => void;
