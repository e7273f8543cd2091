// A record as an OpenTelemetry span. This is crate/src/report/otlp.rs again, because a page should not load the
// report module's Wasm to send a span; a test holds the two to the same output. Only the ids differ: these are random.
import { version } from '../../package.json';

/** @typedef {import('streamgauge').GaugeRecord} GaugeRecord */

const SCHEMA_URL = 'https://opentelemetry.io/schemas/1.41.0';
const SPAN_KIND_CLIENT = 3;
const STATUS_ERROR = 2;
const NOT_ATTRIBUTES = ['timeline', 'findings', 'trace', 'text', 'unavailable'];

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

/** @type {(serviceName: string) => import('./jsonl.js').Encoding} */
export function otlp(serviceName) {
  const resource = { attributes: attributes([['service.name', serviceName]]) };
  const scope = { name: 'streamgauge', version };
  // A task's records are final together, so only the latest task is remembered.
  let task = { id: '', traceId: '' };
  return {
    type: 'application/json',
    encode(record) {
      const id = record.task?.id ?? record.id;
      if (id !== task.id) task = { id, traceId: randomHex(16) };
      return JSON.stringify(span(record, task.traceId));
    },
    shorten: (line) => line,
    join(lines) {
      const spans = lines.map((line) => JSON.parse(line));
      return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope, schemaUrl: SCHEMA_URL, spans }] }] });
    },
    dropsCopies: false,
  };
}

/** @type {(record: GaugeRecord, ownTraceId: string) => object} */
function span(record, ownTraceId) {
  const startUs = Date.parse(record.started_at) * 1000;
  /** @param {number} ms */
  const nanoseconds = (ms) => `${startUs + Math.round(ms * 1000)}000`;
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
  const own = Object.entries(record).filter(([name]) => !NOT_ATTRIBUTES.includes(name));
  const error = errorType(record);
  return {
    traceId: record.trace?.trace_id ?? ownTraceId,
    spanId: randomHex(8),
    parentSpanId: record.trace?.span_id,
    name: record.model == null ? operation : `${operation} ${record.model}`,
    kind: SPAN_KIND_CLIENT,
    startTimeUnixNano: nanoseconds(0),
    endTimeUnixNano: nanoseconds(record.end_ms),
    attributes: attributes([...conventional(record, operation), ...flattened('streamgauge', Object.fromEntries(own))]),
    events: [...stages, ...findings],
    status: error ? { code: STATUS_ERROR, message: record.error ?? error } : {},
  };
}

/** @type {(record: GaugeRecord, operation: string) => [string, unknown][]} */
function conventional(record, operation) {
  const { host, port } = server(record.endpoint);
  const provider = PROVIDERS_BY_HOST.find(([ending]) => host?.endsWith(ending))?.[1];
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

/** @param {GaugeRecord} record */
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

/** @param {number} bytes */
const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, '0')).join('');
