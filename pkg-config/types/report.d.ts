import type { Comparison, GaugeRecord, Group } from './generated.js';

export type {
  Budget,
  Change,
  Check,
  Comparison,
  Conditions,
  Distribution,
  FindingTotal,
  GaugeRecord,
  Group,
} from './generated.js';

export interface CompareOptions {
  /** Keeps only the records whose fields have these values, as in `{ 'labels.region': 'eu' }`. */
  where?: Record<string, string>;
  /** How many of each group's earliest turns to leave out. Default 0. */
  warmup?: number;
  /**
   * Limits for each turn (`perceived_ms`) or for a group (`perceived_ms.p95`).
   * Rates and fluidity are minimums, the rest maximums. What was not measured misses.
   */
  targets?: Record<string, number>;
  /** The share of a group's turns that must have a figure, for a target on it to be met. Default 0.9. */
  minMeasured?: number;
  /** Keeps the requests that started at or after this UTC date or ISO 8601 time. */
  since?: string;
  /** Keeps those that started before this one. */
  until?: string;
}

export interface SummaryOptions extends CompareOptions {
  /**
   * Fields such as `day`, `page` or `labels.region`. Default: `endpoint`, `model`, `streamed` and `load`.
   * Requests that ran alone and under load are kept apart in any case.
   */
  groupBy?: readonly string[];
  /** By model, per million tokens. */
  prices?: Record<string, { input: number; output: number; cached?: number }>;
}

/**
 * Reads JSONL, CSV or a JSON array, and keeps unknown fields. Throws, naming the line and the cause, on what it cannot read,
 * an incomplete last line included. A CSV may have 16,384 columns, nested 32 deep.
 */
export function parseLog(text: string): GaugeRecord[];

/** Percentiles, findings, throughput and cost, by group. A record that is there twice counts once. */
export function summarize(records: readonly GaugeRecord[], options?: SummaryOptions): Group[];

/** The medians of run `b` against those of run `a`. Read `caveats` first. */
export function compare(a: readonly GaugeRecord[], b: readonly GaugeRecord[], options?: CompareOptions): Comparison;

/**
 * The body for an OpenTelemetry collector's `/v1/traces`, by the GenAI conventions 1.41.0. A request's span is under its
 * record's `trace` if that was sampled, and otherwise under its turn's span. A task's attempts share a trace. Ids derive from the
 * record's, so a second export gives the same spans.
 */
export function toOtlp(records: readonly GaugeRecord[]): object;

/** Trace Event JSON, for Perfetto and DevTools. */
export function toTrace(records: readonly GaugeRecord[]): object;
