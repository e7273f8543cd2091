import type { Gauge } from './index.js';

export interface SendOptions {
  /** `streamgauge collect`, an endpoint of your own that takes JSONL, or an OpenTelemetry collector's `/v1/traces`. */
  url: string;
  /** Default 'jsonl'. 'otlp' is OTLP/HTTP JSON, with a span for each record. */
  format?: 'jsonl' | 'otlp';
  /** The spans' `service.name`. Default 'streamgauge'. */
  serviceName?: string;
  headers?: Record<string, string>;
  /** Keep what is unsent in localStorage when the page is hidden or closed, for the next page to send. Default true. */
  storage?: boolean;
}

/**
 * Sends each record from now on, in batches, and what is left when the page goes away. It tries again after a
 * network failure, a 429 or a 5xx. Returns the function that stops it. Without a DOM it does nothing.
 */
export function send(gauge: Gauge, options: SendOptions): () => void;
