import type { About, Delta, GaugeRecord, Outcome } from './generated.js';

export type {
  About,
  Cadence,
  Delta,
  Finding,
  GaugeRecord,
  Outcome,
  Responsiveness,
  Stability,
  Turn,
} from './generated.js';

/** The values of a finding's `kind` in this release. A log from a later one may have others. */
export type FindingKind =
  | 'block-buffer'
  | 'whole-body'
  | 'timer-flush'
  | 'held-start'
  | 'bursty'
  | 'idle-timeout'
  | 'coarse-deltas'
  | 'source-stall'
  | 'no-response'
  | 'slow-start'
  | 'long-reasoning'
  | 'silent-wait'
  | 'retried'
  | 'not-streamed'
  | 'slow-submit'
  | 'queued'
  | 'main-thread-blocked'
  | 'render-lag'
  | 'held-in-page'
  | 'not-all-shown'
  | 'dropped-frames'
  | 'slow-input'
  | 'slow-stop'
  | 'scroll-pulled'
  | 'markup-flash'
  | 'grows-with-history'
  | 'grows-with-length';

/**
 * Starts measuring and returns at once. A second call returns the running gauge, and ignores its options.
 * An option that is unknown or of the wrong type is named in a warning and left out; a wrong `salt` becomes a random one.
 * Without a DOM, as in server rendering, the gauge is inert.
 */
export function install(options?: Options): Gauge;

/** A part of the URL, a pattern or a predicate. */
export type UrlTest = string | RegExp | ((url: string) => boolean);

export interface RequestFacts {
  url: string;
  method: string;
  /** Null unless the app passed a string. */
  body: string | null;
}

export interface Tokenizer {
  name: string;
  count(text: string): Promise<number>;
}

export interface Options {
  /** Requests to measure whatever they look like, besides those recognised as model streams. */
  match?: UrlTest | UrlTest[];
  /** Requests never to touch. It wins over `match`. */
  ignore?: UrlTest | UrlTest[];
  /** Supplies what only the app knows of a request. Return false to leave it unmeasured. */
  describe?: (request: RequestFacts) => About | false | undefined;
  /**
   * Returns a reader for one response in the app's own format. `undefined`, from either function,
   * defers to the built-in formats; `null` marks an event as metadata. The reader gets each SSE event, each line of
   * a body served as JSON lines, or each chunk of unframed text.
   */
  decoder?: (
    request: RequestFacts,
  ) => ((event: { name: string | null; data: string }) => Delta | null | undefined) | undefined;
  /** Where the answer appears, for pages on which its text cannot be matched. */
  answerRoot?: string | (() => Element | ShadowRoot | null);
  /** Also find answers from the screen when no known stream claims a submit. Default true. */
  fromScreen?: boolean;
  /**
   * A selector for the chat's text box. Other boxes are then never read, and an answer that comes in one piece counts
   * from the first. Default: any text box, once it has had a streamed answer.
   */
  composer?: string;
  /** Counts tokens after timing, where the provider gives no usage. */
  tokenizer?: Tokenizer;
  /** Copied into every record. */
  labels?: Record<string, string>;
  /** Puts prompt, reasoning and answer in `record.text`, and the message of an error in `record.error`. Default false. */
  keepText?: boolean;
  /** Makes `prompt_hash` the same on every page. Default: a random salt for each page load. */
  salt?: string;
  /** The app's own name for the current route, as in `/chat/:id`. It replaces the scrubbed path in `record.page`. */
  page?: string | (() => string);
  /** Return false to leave a record out of the log. `onRecord` still gets it. */
  keep?: (record: GaugeRecord) => boolean;
  /** The log's length; the oldest records go first. Default 1000. */
  maxRecords?: number;
  /**
   * Keeps the log in the IndexedDB database `streamgauge` (version 1), store `records`: each record's JSON under a rising key.
   * Each tab sees the others' records when it next loads. If the store is full or forbidden, the log stays in memory.
   * Records that are still being written when a page goes away wait in `localStorage` until the next page loads.
   * Default false.
   */
  persist?: boolean;
  /** The share of page loads to measure, from 0 to 1. A page that is left out is not hooked, and loads no engine. Default 1. */
  sampleRate?: number;
  /** Keeps this page's first 32 MB of capture in memory, for `gauge.capture()`. It holds the conversation. Default false. */
  keepCapture?: boolean;
  /** Adds each turn's stages as `performance.measure` entries, for the Performance panel of DevTools. Default false. */
  userTiming?: boolean;
  /** False runs the engine on the main thread, for a page whose Content Security Policy reports a Worker. Default true. */
  worker?: boolean;
  /** False leaves `record.timeline` empty. Default true. */
  timeline?: boolean;
  /**
   * Explains in the console why a request has no record or its answer was not found, and logs the input of each
   * diagnosis at the debug level. Default false.
   */
  debug?: boolean;
}

export interface Gauge {
  /**
   * Resolves to true once the engine runs and a stored log is loaded, and to false if it cannot. Never rejects.
   * Reading this loads the engine at once. Nothing has to wait for it: what happens earlier is measured all the same.
   */
  readonly ready: Promise<boolean>;
  /** Calls the listener with each final record. Returns the function that unsubscribes. */
  onRecord(listener: (record: GaugeRecord) => void): () => void;
  /** Calls the listener with each open request's figures so far, at most once a frame. Fields known only at the end are absent. */
  onProgress(listener: (soFar: Partial<GaugeRecord> & { id: string }) => void): () => void;
  records(): GaugeRecord[];
  /** The empty string until the engine has loaded. */
  export(format: 'jsonl' | 'csv'): string;
  /** Empties the log, the stored one included. */
  clear(): void;
  /** Measures a fetch function that a client took before `install`. */
  wrap(fetch: typeof globalThis.fetch): typeof globalThis.fetch;
  /** Measures an answer that arrives by callbacks. Its times count from this call. Until it ends, it counts towards `concurrent`. */
  begin(about?: About): { push(delta: Delta): void; end(outcome?: Outcome): void };
  /** Measures any other stream, reading up to 1 MiB ahead. Read the one that it returns. */
  track<T extends string | Uint8Array>(stream: ReadableStream<T>, about?: About): ReadableStream<T>;
  /**
   * Groups the requests that start before `end()`, background ones aside, as attempts at one user action. Each belongs to
   * the newest running task, and their records come together once it has ended. The first `useful()` marks when the user
   * had something of use. A task also ends when the page goes away, and after 200 attempts.
   */
  task(labels?: Record<string, string>): { id: string; useful(): void; end(result?: { accepted?: boolean }): void };
  /** Resolves once no turn is open: every question so far has its records, and no tool or retry is still awaited. */
  idle(): Promise<void>;
  /** What `streamgauge analyze` reads. It holds the conversation, but no credential. Rejects without `keepCapture`. */
  capture(): Promise<Blob>;
  /** Takes the hooks off. Requests that are still open get no record. */
  uninstall(): void;
}
