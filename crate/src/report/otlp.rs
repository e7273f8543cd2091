//! Records as OpenTelemetry spans, in the JSON encoding of OTLP.

use super::{Error, time};
use crate::record::{Finding, Format, GaugeRecord, Outcome};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The version of OpenTelemetry's semantic conventions whose `gen_ai.` names the spans use.
pub const GEN_AI_CONVENTIONS: &str = "1.41.0";

const SPAN_KIND_CLIENT: u8 = 3;
const STATUS_ERROR: u8 = 2;

/// Left out of the attributes: bulk, what is given as events, and text, which must not leave by accident.
const NOT_ATTRIBUTES: [&str; 4] = ["timeline", "findings", "text", "unavailable"];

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

/// The body of a request to a collector's `/v1/traces`: a span for each record, and a trace for each task.
/// The same record always gives the same ids.
pub fn to_otlp(records: &[GaugeRecord]) -> Result<Value, Error> {
    let spans =
        records.iter().enumerate().map(|(index, record)| span(record).map_err(|e| e.in_record(index)));
    Ok(json!({ "resourceSpans": [{
        "resource": { "attributes": attributes([("service.name", json!("streamgauge"))]) },
        "scopeSpans": [{
            "scope": { "name": "streamgauge", "version": env!("CARGO_PKG_VERSION") },
            "schemaUrl": format!("https://opentelemetry.io/schemas/{GEN_AI_CONVENTIONS}"),
            "spans": spans.collect::<Result<Vec<_>, _>>()?,
        }],
    }] }))
}

fn span(record: &GaugeRecord) -> Result<Value, Error> {
    let start_us = (time::parse(&record.started_at)? * 1000.0).round() as u64;
    // 64-bit integers are strings in this encoding.
    let nanoseconds =
        |ms: f64| start_us.saturating_add((ms * 1000.0).round() as u64).saturating_mul(1000).to_string();
    let moments = [
        ("streamgauge.first_token", record.first_token_ms),
        ("streamgauge.first_answer", record.first_answer_ms),
        ("streamgauge.first_visible", record.first_visible_ms),
        ("streamgauge.last_visible", record.last_visible_ms),
    ];
    let moments = moments
        .iter()
        .filter_map(|(name, ms)| Some(json!({ "name": name, "timeUnixNano": nanoseconds((*ms)?) })));
    let findings = record.findings.iter().map(|finding| {
        let (at, attributes) = (nanoseconds(record.end_ms), finding_attributes(finding));
        json!({ "name": "streamgauge.finding", "timeUnixNano": at, "attributes": attributes })
    });
    let operation = if record.format == Some(Format::Gemini) { "generate_content" } else { "chat" };
    let mut all = conventional_attributes(record, operation);
    all.extend(own_attributes(record)?);
    let status = match error_type(record) {
        Some(kind) => json!({ "code": STATUS_ERROR, "message": record.error.clone().unwrap_or(kind) }),
        None => json!({}),
    };
    Ok(json!({
        "traceId": hex_id("trace", record.task.as_ref().map_or(&record.id, |task| &task.id), 16),
        "spanId": hex_id("span", &record.id, 8),
        "name": record.model.as_ref().map_or(operation.to_owned(), |model| format!("{operation} {model}")),
        "kind": SPAN_KIND_CLIENT,
        "startTimeUnixNano": nanoseconds(0.0),
        "endTimeUnixNano": nanoseconds(record.end_ms),
        "attributes": all,
        "events": moments.chain(findings).collect::<Vec<_>>(),
        "status": status,
    }))
}

fn conventional_attributes(record: &GaugeRecord, operation: &str) -> Vec<Value> {
    let (host, port) = server(&record.endpoint).unzip();
    // `gen_ai.usage` is billed from, so an estimate stays under our own name, beside its source.
    let output_tokens = record.output_tokens.filter(|_| record.token_source.as_deref() == Some("usage"));
    let first_chunk_ms = record.first_byte_ms.filter(|_| record.streamed);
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
fn own_attributes(record: &GaugeRecord) -> Result<Vec<Value>, Error> {
    let mut pairs = Vec::new();
    if let Value::Object(fields) = serde_json::to_value(record)? {
        for (name, value) in fields.into_iter().filter(|(name, _)| !NOT_ATTRIBUTES.contains(&name.as_str())) {
            match value {
                Value::Object(inner) => {
                    pairs.extend(
                        inner.into_iter().map(|(key, value)| (format!("streamgauge.{name}.{key}"), value)),
                    );
                }
                value => pairs.push((format!("streamgauge.{name}"), value)),
            }
        }
    }
    Ok(attributes(pairs))
}

fn finding_attributes(finding: &Finding) -> Vec<Value> {
    let Ok(Value::Object(fields)) = serde_json::to_value(finding) else { return Vec::new() };
    attributes(fields.into_iter().map(|(name, value)| (format!("streamgauge.finding.{name}"), value)))
}

/// A null has no attribute.
fn attributes(pairs: impl IntoIterator<Item = (impl AsRef<str>, Value)>) -> Vec<Value> {
    pairs
        .into_iter()
        .filter_map(|(key, value)| Some(json!({ "key": key.as_ref(), "value": any_value(&value)? })))
        .collect()
}

fn any_value(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Null | Value::Object(_) => return None,
        Value::Bool(flag) => json!({ "boolValue": flag }),
        Value::Number(number) if number.is_f64() => json!({ "doubleValue": number }),
        Value::Number(number) => json!({ "intValue": number.to_string() }),
        Value::String(text) => json!({ "stringValue": text }),
        Value::Array(items) => {
            json!({ "arrayValue": { "values": items.iter().filter_map(any_value).collect::<Vec<_>>() } })
        }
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
