import type { Gauge } from './index.js';

export interface SendOptions {
  /** `streamgauge collect`, an endpoint of your own that takes JSONL, or an OpenTelemetry collector's `/v1/traces`. */
  url: string;
  /** Default 'jsonl'. 'otlp' is OTLP/HTTP JSON, with a span for each record. */
  format?: 'jsonl' | 'otlp';
  /** The spans' `service.name`. Default 'streamgauge'. */
  serviceName?: string;
  /** Added to each request. */
  headers?: Record<string, string>;
  /**
   * Keep up to 500 kB of what is unsent in localStorage when the page is hidden or closed, for the next page to send.
   * Spans are kept only if they did not fit or the collector was failing, since few tracing backends drop copies.
   * Default true.
   */
  storage?: boolean;
}

/**
 * Sends each record from now on, in batches, and what is left when the page goes away. Returns the function
 * that stops it. Without a DOM it does nothing.
 *
 * A batch goes after 2 s, or at once from 24 kB, and has at most 256 kB. After a network failure, a 408, a 429 or a 5xx it
 * is tried again in 1 s, doubling to 60 s, or as `Retry-After` says. Another 4xx drops it, with a warning. Past 4 MB of
 * unsent records, timelines and text are dropped, and then the oldest records. A record over 1 MB loses its text.
 * When the page is hidden or closed it uses 48 kB of the 64 kB that browsers then allow, leaving the rest for the app.
 */
export function send(gauge: Gauge, options: SendOptions): () => void;
