//! What the recorder reads from headers: credentials, trace context and Server-Timing.

use super::{Headers, Request};
use crate::json::Json;
use crate::record::TraceContext;
use std::collections::BTreeMap;

/// Server-Timing goes into every record.
const MOST_TIMINGS: usize = 32;
const LONGEST_NAME_BYTES: usize = 64;

pub fn get(headers: &Headers, name: &str) -> Option<String> {
    headers.iter().find(|header| header.0 == name).map(|header| header.1.clone())
}

/// The credentials that a request carried in its headers or its query, which an error message may echo.
pub fn secrets(request: &Request) -> Vec<String> {
    let is_credential =
        |name: &str| ["auth", "key", "token", "secret"].iter().any(|word| name.contains(word));
    let credentials = request.headers.iter().filter(|header| is_credential(&header.0));
    // The last word, since a scheme such as `Bearer` comes first.
    let in_headers = credentials.filter_map(|header| header.1.split(' ').next_back());
    let in_query = request.url.split(['?', '&']).skip(1).filter_map(|parameter| parameter.split('=').nth(1));
    in_headers.chain(in_query).map(str::to_owned).collect()
}

/// From a request's `traceparent`, or a response's `traceresponse` or Server-Timing.
pub fn trace_context(headers: &Headers) -> Option<TraceContext> {
    let in_timing = || {
        let timing = get(headers, "server-timing")?;
        let metric =
            split(&timing, ',').find(|metric| ["traceparent", "trace"].contains(&name_of(metric)))?;
        parameter(metric, "desc").map(str::to_owned)
    };
    let value = get(headers, "traceparent").or_else(|| get(headers, "traceresponse")).or_else(in_timing)?;
    let mut parts = value.trim_ascii().split('-').skip(1);
    let mut id = |digits| {
        let is_id = |id: &&str| id.len() == digits && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        parts
            .next()
            .filter(is_id)
            .filter(|id| id.bytes().any(|byte| byte != b'0'))
            .map(str::to_ascii_lowercase)
    };
    let (trace_id, span_id) = (id(32)?, id(16)?);
    let flags = parts.next().and_then(|flags| u8::from_str_radix(flags, 16).ok());
    Some(TraceContext {
        trace_id,
        span_id,
        sampled: flags.is_some_and(|flags| flags & 1 == 0).then_some(false),
    })
}

/// Zero without a `Retry-After` in seconds.
pub fn retry_after_ms(headers: &Headers) -> f64 {
    get(headers, "retry-after").and_then(|seconds| seconds.trim().parse::<u32>().ok()).map_or(0.0, f64::from)
        * 1000.0
}

/// The durations by name. Of metrics that share a name, the first counts.
pub fn server_timing(headers: &Headers) -> BTreeMap<String, f64> {
    let mut durations = BTreeMap::new();
    for metric in split(&get(headers, "server-timing").unwrap_or_default(), ',') {
        let (name, ms) = (name_of(metric), parameter(metric, "dur").and_then(|ms| Json::parse(ms)?.number()));
        let has_room = durations.len() < MOST_TIMINGS && (1..=LONGEST_NAME_BYTES).contains(&name.len());
        if let Some(ms) = ms.filter(|_| has_room && !durations.contains_key(name)) {
            durations.insert(name.to_owned(), ms);
        }
    }
    durations
}

/// Splits at a separator that is not inside a quoted string.
fn split(list: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    list.split(move |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == separator && !is_quoted
    })
}

fn name_of(metric: &str) -> &str {
    split(metric, ';').next().unwrap_or("").trim_ascii()
}

fn parameter<'a>(metric: &'a str, name: &str) -> Option<&'a str> {
    let mut parameters = split(metric, ';').skip(1).filter_map(|parameter| parameter.split_once('='));
    let (_, value) = parameters.find(|(key, _)| key.trim_ascii().eq_ignore_ascii_case(name))?;
    Some(value.trim_ascii().trim_matches('"'))
}
