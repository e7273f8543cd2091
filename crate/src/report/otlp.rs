//! Records as OpenTelemetry spans, in the JSON encoding of OTLP.

use super::{Error, time};
use crate::record::{Finding, Format, GaugeRecord, Outcome, TraceContext};
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The version of OpenTelemetry's semantic conventions whose `gen_ai.` names the spans use.
pub const GEN_AI_CONVENTIONS: &str = "1.41.0";

const SPAN_KIND_CLIENT: u8 = 3;
const STATUS_ERROR: u8 = 2;

/// Left out of the attributes: bulk, what the span says otherwise, and text, which must not leave by accident.
const NOT_ATTRIBUTES: [&str; 5] = ["timeline", "findings", "trace", "text", "unavailable"];

/// The conventions' names of providers, by the end of their hosts.
const PROVIDERS: [(&str, &str); 11] = [
    ("api.openai.com", "openai"),
    (".openai.azure.com", "azure.ai.openai"),
    ("api.anthropic.com", "anthropic"),
    ("generativelanguage.googleapis.com", "gcp.gemini"),
    ("aiplatform.googleapis.com", "gcp.vertex_ai"),
    ("api.cohere.com", "cohere"),
    ("api.deepseek.com", "deepseek"),
    ("api.groq.com", "groq"),
    ("api.mistral.ai", "mistral_ai"),
    ("api.perplexity.ai", "perplexity"),
    ("api.x.ai", "x_ai"),
];

/// The body of a request to a collector's `/v1/traces`, with a span for each record. A record's `trace` is its
/// span's parent; without one, a task's attempts share a trace. The same record always gives the same ids.
pub fn to_otlp(records: &[GaugeRecord]) -> Result<Value, Error> {
    let (mut writer, mut json) = (OtlpWriter::new("streamgauge"), String::new());
    for (index, record) in records.iter().enumerate() {
        json += &writer.add(record).map_err(|error| error.in_record(index))?;
    }
    Ok(serde_json::from_str(&(json + &writer.finish()))?)
}

/// As [`to_otlp`], piece by piece, for a log too large to hold. The pieces, joined, are the JSON.
pub struct OtlpWriter {
    /// What stands before the first span, until that is written.
    opening: Option<String>,
}

impl OtlpWriter {
    pub fn new(service_name: &str) -> Self {
        let resource = json!({ "attributes": attributes([("service.name", json!(service_name))]) });
        let scope = json!({ "name": "streamgauge", "version": env!("CARGO_PKG_VERSION") });
        let schema = json!(format!("https://opentelemetry.io/schemas/{GEN_AI_CONVENTIONS}"));
        let opening = format!(
            r#"{{"resourceSpans":[{{"resource":{resource},"scopeSpans":[{{"scope":{scope},"schemaUrl":{schema},"spans":["#
        );
        Self { opening: Some(opening) }
    }

    pub fn add(&mut self, record: &GaugeRecord) -> Result<String, Error> {
        let span = serde_json::to_string(&span(record)?)?;
        Ok(self.opening.take().unwrap_or_else(|| ",".to_owned()) + &span)
    }

    pub fn finish(self) -> String {
        self.opening.unwrap_or_default() + "]}]}]}"
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Span {
    trace_id: String,
    span_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_span_id: Option<String>,
    name: String,
    kind: u8,
    start_time_unix_nano: String,
    end_time_unix_nano: String,
    attributes: Vec<Attribute>,
    events: Vec<Event>,
    status: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    name: &'static str,
    time_unix_nano: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attributes: Vec<Attribute>,
}

#[derive(Serialize)]
struct Attribute {
    key: String,
    value: AnyValue,
}

#[derive(Serialize)]
enum AnyValue {
    #[serde(rename = "boolValue")]
    Flag(bool),
    #[serde(rename = "doubleValue")]
    Double(serde_json::Number),
    #[serde(rename = "intValue")]
    Integer(String),
    #[serde(rename = "stringValue")]
    Text(String),
    #[serde(rename = "arrayValue")]
    Array { values: Vec<AnyValue> },
}

fn span(record: &GaugeRecord) -> Result<Span, Error> {
    let start_us = (time::parse(&record.started_at)? * 1000.0).round() as u64;
    // 64-bit integers are strings in this encoding.
    let nanoseconds = |ms: f64| {
        start_us.saturating_add_signed((ms * 1000.0).round() as i64).saturating_mul(1000).to_string()
    };
    let event = |name, ms, attributes| Event { name, time_unix_nano: nanoseconds(ms), attributes };
    let stages = [
        ("streamgauge.user_action", record.input_delay_ms.map(|ms| -ms)),
        ("streamgauge.headers", record.headers_ms),
        ("streamgauge.first_token", record.first_token_ms),
        ("streamgauge.first_answer", record.first_answer_ms),
        ("streamgauge.first_visible", record.first_visible_ms),
        ("streamgauge.last_visible", record.last_visible_ms),
    ];
    let stages = stages.into_iter().filter_map(|(name, ms)| Some(event(name, ms?, Vec::new())));
    let findings = record
        .findings
        .iter()
        .map(|finding| event("streamgauge.finding", record.end_ms, finding_attributes(finding)));
    let operation = if record.format == Some(Format::Gemini) { "generate_content" } else { "chat" };
    let mut all = conventional_attributes(record, operation);
    all.extend(own_attributes(record)?);
    let status = match error_type(record) {
        Some(kind) => json!({ "code": STATUS_ERROR, "message": record.error.clone().unwrap_or(kind) }),
        None => json!({}),
    };
    let parent = record.trace.as_ref().filter(|context| is_valid(context));
    let own_trace = || hex_id("trace", record.task.as_ref().map_or(&record.id, |task| &task.id), 16);
    Ok(Span {
        trace_id: parent.map_or_else(own_trace, |parent| parent.trace_id.clone()),
        span_id: hex_id("span", &record.id, 8),
        parent_span_id: parent.map(|parent| parent.span_id.clone()),
        name: record.model.as_ref().map_or(operation.to_owned(), |model| format!("{operation} {model}")),
        kind: SPAN_KIND_CLIENT,
        start_time_unix_nano: nanoseconds(0.0),
        end_time_unix_nano: nanoseconds(record.end_ms),
        attributes: all,
        events: stages.chain(findings).collect(),
        status,
    })
}

/// A collector refuses a whole batch for one malformed id.
fn is_valid(TraceContext { trace_id, span_id, .. }: &TraceContext) -> bool {
    [(trace_id, 32), (span_id, 16)].into_iter().all(|(id, digits)| {
        id.len() == digits
            && id.bytes().all(|byte| byte.is_ascii_hexdigit())
            && id.bytes().any(|byte| byte != b'0')
    })
}

fn conventional_attributes(record: &GaugeRecord, operation: &str) -> Vec<Attribute> {
    let (host, port) = server(&record.endpoint).unzip();
    // `gen_ai.usage` is billed from, so an estimate stays under our own name, beside its source.
    let output_tokens = record.output_tokens.filter(|_| record.token_source.as_deref() == Some("usage"));
    // A chunk is generated output: a start event or a keep-alive comment is none.
    let first_chunk_ms = record.first_token_ms.filter(|_| record.streamed);
    attributes([
        ("gen_ai.operation.name", json!(operation)),
        ("gen_ai.provider.name", json!(provider(host, record.format.as_ref()))),
        ("gen_ai.request.model", json!(record.model)),
        ("gen_ai.request.stream", json!(record.streamed)),
        ("gen_ai.response.model", json!(record.model.as_ref().filter(|_| record.first_token_ms.is_some()))),
        ("gen_ai.response.id", json!(record.request_id)),
        ("gen_ai.response.finish_reasons", json!(record.finish_reason.as_ref().map(|reason| [reason]))),
        ("gen_ai.response.time_to_first_chunk", json!(first_chunk_ms.map(|ms| (ms * 1000.0).round() / 1e6))),
        ("gen_ai.usage.input_tokens", json!(record.input_tokens)),
        ("gen_ai.usage.cache_read.input_tokens", json!(record.cached_tokens)),
        ("gen_ai.usage.output_tokens", json!(output_tokens)),
        ("gen_ai.usage.reasoning.output_tokens", json!(output_tokens.and(record.reasoning_tokens))),
        ("server.address", json!(host)),
        ("server.port", json!(port)),
        ("http.response.status_code", json!(record.status)),
        ("error.type", json!(error_type(record))),
    ])
}

/// Every field of the record, under `streamgauge.`.
fn own_attributes(record: &GaugeRecord) -> Result<Vec<Attribute>, Error> {
    let mut pairs = Vec::new();
    if let Value::Object(mut fields) = serde_json::to_value(record)? {
        fields.insert("perceived_ms".to_owned(), json!(record.perceived()));
        for (name, value) in fields.into_iter().filter(|(name, _)| !NOT_ATTRIBUTES.contains(&name.as_str())) {
            match value {
                Value::Object(inner) => {
                    pairs.extend(
                        inner
                            .into_iter()
                            .map(|(key, value)| (["streamgauge.", &name, ".", &key].concat(), value)),
                    );
                }
                Value::Null => {}
                value => pairs.push((["streamgauge.", &name].concat(), value)),
            }
        }
    }
    Ok(attributes(pairs))
}

fn finding_attributes(finding: &Finding) -> Vec<Attribute> {
    let Ok(Value::Object(fields)) = serde_json::to_value(finding) else { return Vec::new() };
    attributes(fields.into_iter().map(|(name, value)| (format!("streamgauge.finding.{name}"), value)))
}

/// A null has no attribute.
fn attributes(pairs: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Vec<Attribute> {
    pairs
        .into_iter()
        .filter_map(|(key, value)| Some(Attribute { value: any_value(value)?, key: key.into() }))
        .collect()
}

fn any_value(value: Value) -> Option<AnyValue> {
    Some(match value {
        Value::Null | Value::Object(_) => return None,
        Value::Bool(flag) => AnyValue::Flag(flag),
        Value::Number(number) if number.is_f64() => AnyValue::Double(number),
        Value::Number(number) => AnyValue::Integer(number.to_string()),
        Value::String(text) => AnyValue::Text(text),
        Value::Array(items) => AnyValue::Array { values: items.into_iter().filter_map(any_value).collect() },
    })
}

/// Stopping an answer is no error.
fn error_type(record: &GaugeRecord) -> Option<String> {
    match (&record.outcome, record.status) {
        (Outcome::Error, Some(status @ 400..)) => Some(status.to_string()),
        (Outcome::Error, _) => Some("_OTHER".to_owned()),
        (Outcome::Truncated, _) => Some("truncated".to_owned()),
        _ => None,
    }
}

/// Behind an app's own backend, the wire format is all that is known of the provider.
fn provider(host: Option<&str>, format: Option<&Format>) -> &'static str {
    let by_host = PROVIDERS.iter().find(|(ending, _)| host.is_some_and(|host| host.ends_with(ending)));
    match (by_host, format) {
        (Some((_, provider)), _) => provider,
        (_, Some(Format::OpenAiChat | Format::OpenAiResponses)) => "openai",
        (_, Some(Format::Anthropic)) => "anthropic",
        (_, Some(Format::Gemini)) => "gcp.gen_ai",
        (_, Some(Format::Cohere)) => "cohere",
        (_, Some(Format::Bedrock)) => "aws.bedrock",
        (_, Some(Format::Ollama)) => "ollama",
        _ => "unknown",
    }
}

/// An endpoint is an origin and a path, or a name of the app's choosing.
fn server(endpoint: &str) -> Option<(&str, u16)> {
    let (scheme, rest) = endpoint.split_once("://")?;
    let authority = rest.split('/').next()?;
    let (host, port) =
        match authority.rsplit_once(':').and_then(|(host, port)| Some((host, port.parse().ok()?))) {
            Some(explicit) => explicit,
            None if matches!(scheme, "https" | "wss") => (authority, 443),
            None if matches!(scheme, "http" | "ws") => (authority, 80),
            None => return None,
        };
    Some((host.trim_matches(['[', ']']), port))
}

fn hex_id(purpose: &str, id: &str, bytes: usize) -> String {
    let digest = Sha256::new().chain_update(purpose).chain_update(id).finalize();
    digest[..bytes].iter().map(|byte| format!("{byte:02x}")).collect()
}
