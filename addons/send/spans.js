// Records as OpenTelemetry spans in OTLP's JSON encoding, for `send`, the command, the report module and the site.
// A record always gives the same ids.
import { version } from '../../package.json';

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

const SCHEMA_URL = 'https://opentelemetry.io/schemas/1.41.0';
const SPAN_KIND_INTERNAL = 1;
const SPAN_KIND_CLIENT = 3;
const STATUS_ERROR = 2;
/** Bulk, what a span says otherwise, and text, which must not leave by accident. */
const NOT_ATTRIBUTES = ['timeline', 'findings', 'trace', 'text', 'unavailable'];
/** What a turn's span repeats from its last record, to group and filter by. */
const TURN_CONTEXT = ['outcome', 'error', 'model', 'page', 'labels', 'browser', 'version', 'sample_rate'];
/** A turn's records are close together in a log, so only this many of the latest turns are remembered. */
const REMEMBERED_TURNS = 5000;

/** JavaScript cannot tell 40.0 from 40, and a database gives an attribute one type. */
const IS_DOUBLE = /_ms\b|_[tw]ps$|fluidity$|sample_rate$|time_to_first_chunk$|\.server_timing\./;

const PROVIDERS_BY_HOST = Object.entries({
  'api.openai.com': 'openai',
  '.openai.azure.com': 'azure.ai.openai',
  'api.anthropic.com': 'anthropic',
  'generativelanguage.googleapis.com': 'gcp.gemini',
  'aiplatform.googleapis.com': 'gcp.vertex_ai',
  'api.cohere.com': 'cohere',
  'api.deepseek.com': 'deepseek',
  'api.groq.com': 'groq',
  'api.mistral.ai': 'mistral_ai',
  'api.perplexity.ai': 'perplexity',
  'api.x.ai': 'x_ai',
});

/** @type {Record<string, string>} */
const PROVIDERS_BY_FORMAT = {
  'openai-chat': 'openai',
  'openai-responses': 'openai',
  anthropic: 'anthropic',
  gemini: 'gcp.gen_ai',
  cohere: 'cohere',
  bedrock: 'aws.bedrock',
  ollama: 'ollama',
};

/** @type {(spans: unknown[], serviceName: string) => object} The body of a request to `/v1/traces`. */
export function envelope(spans, serviceName) {
  const resource = { attributes: attributes([['service.name', serviceName]]) };
  const scope = { name: 'streamgauge', version };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope, schemaUrl: SCHEMA_URL, spans }] }] };
}

/** Turns a log into spans, a record at a time. */
export function logSpans() {
  /** @type {object[]} */
  const forgotten = [];
  const turns = turnSpans((span) => forgotten.push(span));
  return {
    /** @param {GaugeRecord} record */
    add: (record) => [requestSpan(record, turns.add(record)), ...forgotten.splice(0)],
    finish: () => turns.end(() => true),
  };
}

/** @type {(records: readonly GaugeRecord[]) => object} */
export function otlpOf(records) {
  const log = logSpans();
  return envelope([...records.flatMap(log.add), ...log.finish()], 'streamgauge');
}

/** @typedef {{ traceId: string, spanId: string }} SpanIds */

/**
 * Gathers each turn's records into the one span that is their parent.
 * @param {(span: object) => void} [onForgotten] Gets the span of a turn that is too old to be remembered.
 */
export function turnSpans(onForgotten) {
  /** @type {Map<string, { ids: SpanIds, start: number, end: number, last?: GaugeRecord, hasEnded?: boolean }>} */
  const turns = new Map();

  /** @type {(isOver: (turn: import('streamgauge').Turn) => boolean, among?: Iterable<string>) => object[]} */
  function end(isOver, among = turns.keys()) {
    return [...among].flatMap((id) => {
      const turn = turns.get(id);
      if (!turn?.last?.turn || turn.hasEnded || !isOver(turn.last.turn)) return [];
      turn.hasEnded = true;
      return turnSpan(turn.last, turn);
    });
  }

  return {
    end,
    /** @type {(record: GaugeRecord) => SpanIds | undefined} Gives the ids of the span of the record's turn. */
    add(record) {
      if (!record.turn) return undefined;
      const { id, step } = record.turn;
      const started = Date.parse(record.started_at);
      // A side request is no part of the wait, and may be the only record of its turn, which then has no span.
      if (record.background) return turns.get(id)?.ids;
      const ids = { traceId: hexId('trace', record.task?.id ?? id, 32), spanId: hexId('turn', id, 16) };
      const turn = turns.get(id) ?? { ids, start: started, end: started, last: record };
      turn.start = Math.min(turn.start, started - (record.input_delay_ms ?? 0));
      turn.end = Math.max(turn.end, started + record.end_ms);
      if (step >= (turn.last?.turn?.step ?? 0)) turn.last = record;
      turns.set(id, turn);
      if (turns.size > REMEMBERED_TURNS) {
        const [oldest] = turns.keys();
        for (const span of end(() => true, [oldest])) onForgotten?.(span);
        turns.delete(oldest);
      }
      return turn.ids;
    },
  };
}

/** @type {(last: GaugeRecord, turn: { ids: SpanIds, start: number, end: number }) => object} */
function turnSpan(last, { ids, start, end }) {
  const { step, ...figures } = /** @type {import('streamgauge').Turn} */ (last.turn);
  const context = Object.entries(last).filter(([name]) => TURN_CONTEXT.includes(name));
  return {
    ...ids,
    name: 'chat turn',
    kind: SPAN_KIND_INTERNAL,
    startTimeUnixNano: unixNano(start, 0),
    endTimeUnixNano: unixNano(start, Math.max(end - start, figures.done_ms ?? 0)),
    attributes: attributes([
      ...flattened('streamgauge', { turn: { ...figures, requests: step }, ...Object.fromEntries(context) }),
      ['error.type', errorType(last)],
    ]),
    events: [],
    status: statusOf(last),
  };
}

/** @type {(record: GaugeRecord, turn?: SpanIds) => object} */
export function requestSpan(record, turn) {
  /** @param {number} ms */
  const nanoseconds = (ms) => unixNano(Date.parse(record.started_at), ms);
  const stages = Object.entries({
    user_action: record.input_delay_ms == null ? null : -record.input_delay_ms,
    headers: record.headers_ms,
    first_token: record.first_token_ms,
    first_answer: record.first_answer_ms,
    first_visible: record.first_visible_ms,
    last_visible: record.last_visible_ms,
  }).flatMap(([name, ms]) => (ms == null ? [] : { name: `streamgauge.${name}`, timeUnixNano: nanoseconds(ms) }));
  const findings = record.findings.map((finding) => ({
    name: 'streamgauge.finding',
    timeUnixNano: nanoseconds(record.end_ms),
    attributes: attributes(flattened('streamgauge.finding', finding)),
  }));
  const operation = record.format === 'gemini' ? 'generate_content' : 'chat';
  const own = Object.entries({
    ...record,
    // The turn's figures are on its own span alone, so that a query counts each turn once.
    turn: record.turn && { id: record.turn.id, step: record.turn.step },
  }).filter(([name]) => !NOT_ATTRIBUTES.includes(name));
  const traced = tracedSpan(record);
  // A span that its tracer did not record never arrives, so as a parent it would leave this one an orphan.
  const parent = traced && record.trace?.sampled !== false ? traced : turn;
  const links = [traced, turn].filter((other) => other && other !== parent);
  return {
    traceId: parent?.traceId ?? hexId('trace', record.task?.id ?? record.id, 32),
    spanId: hexId('span', record.id, 16),
    ...(parent && { parentSpanId: parent.spanId }),
    ...(links.length > 0 && { links }),
    name: record.model == null ? operation : `${operation} ${record.model}`,
    kind: SPAN_KIND_CLIENT,
    startTimeUnixNano: nanoseconds(0),
    endTimeUnixNano: nanoseconds(record.end_ms),
    attributes: attributes([...conventional(record, operation), ...flattened('streamgauge', Object.fromEntries(own))]),
    events: [...stages, ...findings],
    status: statusOf(record),
  };
}

/** @type {(record: GaugeRecord) => SpanIds | undefined} A collector refuses a whole batch for one malformed id. */
function tracedSpan({ trace }) {
  const isValid = trace && /^(?!0+ )[\da-f]{32} (?!0+$)[\da-f]{16}$/i.test(`${trace.trace_id} ${trace.span_id}`);
  return isValid ? { traceId: trace.trace_id, spanId: trace.span_id } : undefined;
}

/** @param {GaugeRecord} record */
function statusOf(record) {
  const error = errorType(record);
  return error ? { code: STATUS_ERROR, message: record.error ?? error } : {};
}

/** @type {(epochMs: number, laterMs: number) => string} 64-bit integers are strings in this encoding. */
const unixNano = (epochMs, laterMs) =>
  String(BigInt(Math.min(Math.max(0, Math.round(epochMs * 1000) + Math.round(laterMs * 1000)), 2 ** 53)) * 1000n);

/** @type {(record: GaugeRecord, operation: string) => [string, unknown][]} */
function conventional(record, operation) {
  const { host, port } = server(record.endpoint);
  const provider = PROVIDERS_BY_HOST.find(([ending]) => host?.endsWith(ending))?.[1];
  // `gen_ai.usage` is billed from, so an estimate stays under our own name, beside its source.
  const isBilled = record.token_source === 'usage' && record.output_tokens != null;
  const firstChunk = record.streamed ? record.first_token_ms : null;
  return Object.entries({
    'gen_ai.operation.name': operation,
    'gen_ai.provider.name': provider ?? PROVIDERS_BY_FORMAT[record.format ?? ''] ?? 'unknown',
    'gen_ai.request.model': record.model,
    'gen_ai.request.stream': record.streamed,
    'gen_ai.response.model': record.first_token_ms == null ? null : record.model,
    'gen_ai.response.id': record.request_id,
    'gen_ai.response.finish_reasons': record.finish_reason == null ? null : [record.finish_reason],
    'gen_ai.response.time_to_first_chunk': firstChunk == null ? null : Math.round(firstChunk * 1000) / 1e6,
    'gen_ai.usage.input_tokens': record.input_tokens,
    'gen_ai.usage.cache_read.input_tokens': record.cached_tokens,
    'gen_ai.usage.output_tokens': isBilled ? record.output_tokens : null,
    'gen_ai.usage.reasoning.output_tokens': isBilled ? record.reasoning_tokens : null,
    'server.address': host,
    'server.port': port,
    'http.response.status_code': record.status,
    'error.type': errorType(record),
  });
}

/** @param {GaugeRecord} record Stopping an answer is no error. */
function errorType({ outcome, status }) {
  if (outcome === 'error') return status && status >= 400 ? String(status) : '_OTHER';
  return outcome === 'truncated' ? outcome : null;
}

/** @type {(endpoint: string) => { host?: string, port?: number }} An endpoint may be a name of the app's choosing. */
function server(endpoint) {
  const [, secure, host, port] = /^(?:http|ws)(s?):\/\/\[?([^/]*?)\]?(?::(\d+))?(?:\/|$)/.exec(endpoint) ?? [];
  return host ? { host, port: Number(port ?? (secure ? 443 : 80)) } : {};
}

/** @type {(prefix: string, object: object) => [string, unknown][]} */
const flattened = (prefix, object) =>
  Object.entries(object).flatMap(([name, value]) =>
    value && typeof value === 'object' ? flattened(`${prefix}.${name}`, value) : [[`${prefix}.${name}`, value]],
  );

/** @type {(pairs: [string, unknown][]) => object[]} A null has no attribute. */
const attributes = (pairs) =>
  pairs.flatMap(([key, value]) => (value == null ? [] : { key, value: anyValue(key, value) }));

/** @type {(key: string, value: unknown) => object} */
function anyValue(key, value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map((item) => anyValue(key, item)) } };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value !== 'number') return { stringValue: value };
  return IS_DOUBLE.test(key) || !Number.isInteger(value) ? { doubleValue: value } : { intValue: String(value) };
}

/** @type {(purpose: string, id: string, digits: number) => string} The 128-bit FNV-1a hash, since the browser's SHA is asynchronous. */
function hexId(purpose, id, digits) {
  let hash = 0x6c62272e07bb014262b821756295c58dn;
  for (const character of `${id} ${purpose}`) {
    hash = BigInt.asUintN(128, (hash ^ BigInt(character.codePointAt(0) ?? 0)) * 0x1000000000000000000013bn);
  }
  return hash.toString(16).padStart(32, '0').slice(-digits);
}
