//! Takes out of a capture what must never be in one: credentials, and the text of unrelated requests.
//!
//! A request keeps only what the recorder reads of it. A response that carried an answer has to stay as it came, so
//! the credentials in it are overwritten, with as many bytes.

use super::{ConnectionId, Event, Headers, Input, Request};
use crate::privacy::{Conversation, route};
use crate::recorder::headers;
use crate::screen::discovery::Prompt;
use crate::trace::Clues;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const KEPT_HEADERS: &str = "content-type content-encoding content-length x-content-type-options server via \
    x-powered-by x-request-id request-id x-amzn-requestid apim-request-id retry-after server-timing traceparent \
    traceresponse";
/// The fields of a request's body that hold the conversation or name the model.
const KEPT_FIELDS: &str = "model role type system instructions systemInstruction system_instruction messages contents \
    input inputs prompt message text question query content parts";
/// Words in the name of a field that holds a credential. A bare `token` is a piece of the answer in many formats.
const SECRET_NAMES: [&str; 11] =
    ["_token", "Token", "key", "Key", "secret", "Secret", "passw", "auth", "session", "jwt", "cookie"];
/// Anything shorter stands in ordinary text too.
const SHORTEST_SECRET: usize = 8;

/// What the recorder found to concern an answer.
#[derive(Default)]
pub struct Relevance {
    /// The requests that asked for an answer, and the connections that carried one or text that might be one.
    pub connections: BTreeSet<ConnectionId>,
    /// Each request for a job's stream, with the request that started the job.
    pub jobs: BTreeMap<ConnectionId, ConnectionId>,
}

struct Scrubber<'a> {
    relevance: &'a Relevance,
    typed: Vec<(&'a str, Prompt)>,
    secrets: BTreeSet<String>,
    /// Resource Timing must still name a request by the same address.
    urls: BTreeMap<String, String>,
}

pub fn scrub(events: &[(f64, Input)], relevance: &Relevance) -> Vec<(f64, Input)> {
    let mut scrubber =
        Scrubber { relevance, typed: Vec::new(), secrets: BTreeSet::new(), urls: BTreeMap::new() };
    for (_, input) in events {
        match input {
            Input::Submit(submit) => scrubber.typed.push((&submit.text, Prompt::new(&submit.text))),
            Input::Request(request) | Input::Reply(request, _) => {
                scrubber.secrets.extend(secrets_of(request))
            }
            _ => {}
        }
    }
    // A question may travel in a query, where any other value may be a key.
    let Scrubber { secrets, typed, .. } = &mut scrubber;
    secrets.retain(|secret| {
        secret.len() >= SHORTEST_SECRET
            && !typed.iter().any(|(_, prompt)| prompt.is_sent_in(secret.as_bytes()))
    });
    events.iter().map(|(at, input)| (*at, scrubber.input(input.clone()))).collect()
}

fn secrets_of(request: &Request) -> Vec<String> {
    let body = request.body.as_deref().unwrap_or("").as_bytes();
    let in_body = secret_ranges(body).into_iter().map(|range| String::from_utf8_lossy(&body[range]).into());
    // An id in a query is no secret unless it looks like one, and an answer may well repeat a word that is.
    let is_plain = |value: &String| value.bytes().all(|byte| byte.is_ascii_lowercase());
    headers::secrets(request).into_iter().filter(|value| !is_plain(value)).chain(in_body).collect()
}

/// Where the values of JSON fields with a credential's name stand.
fn secret_ranges(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    let mut earlier: [&[u8]; 2] = [b"", b""];
    for part in bytes.split(|&byte| byte == b'"') {
        // JSON inside JSON escapes its quotes.
        let value = &part[..part.len() - part.iter().rev().take_while(|&&byte| byte == b'\\').count()];
        let name = String::from_utf8_lossy(earlier[0]);
        let is_named = SECRET_NAMES.iter().any(|word| name.contains(word));
        let is_long_token = name == "token" && value.len() >= 4 * SHORTEST_SECRET;
        let is_value = earlier[1].trim_ascii() == b":" && value.len() >= SHORTEST_SECRET && name != "author";
        if is_value && (is_named || is_long_token && !value.contains(&b' ')) {
            ranges.push(start..start + value.len());
        }
        (earlier, start) = ([earlier[1], value], start + part.len() + 1);
    }
    ranges
}

impl Scrubber<'_> {
    fn input(&mut self, mut input: Input) -> Input {
        match &mut input {
            Input::Request(request) => self.request(request),
            Input::Reply(request, reply) => {
                *reply = format!(r#"{{"id":"{}"}}"#, job_name(request.id));
                self.request(request);
            }
            Input::On(id, event) => self.event(*id, event),
            Input::Submit(submit) => submit.url = self.route(&submit.url, None),
            Input::Resource(entry) => {
                entry.url = self.urls.get(&entry.url).cloned().unwrap_or_else(|| self.route(&entry.url, None))
            }
            Input::LongFrame(frame) => {
                for script in &mut frame.scripts {
                    script.url = script.file().map(|file| format!("https:/{file}")).unwrap_or_default();
                }
            }
            _ => {}
        }
        input
    }

    fn route(&self, url: &str, body: Option<&str>) -> String {
        route(url, &Conversation::new(self.typed.iter().map(|(text, _)| *text).chain(body)))
    }

    /// The typed questions that a text holds.
    fn questions_in(&self, text: &str) -> String {
        let held = self.typed.iter().filter(|(_, prompt)| prompt.is_sent_in(text.as_bytes()));
        held.map(|(text, _)| *text).collect::<Vec<_>>().join("\n")
    }

    fn request(&mut self, request: &mut Request) {
        let is_relevant = self.relevance.connections.contains(&request.id);
        let mut url = self.route(&request.url, request.body.as_deref());
        let asked = request.url.split_once('?').map(|(_, query)| self.questions_in(query));
        if let Some(job) = self.relevance.jobs.get(&request.id) {
            url += &format!("?job={}", job_name(*job));
        } else if let Some(asked) = asked.filter(|asked| !asked.is_empty()) {
            url += &format!("?question={asked}");
        }
        self.urls.insert(std::mem::replace(&mut request.url, url.clone()), url);
        request.page = request.page.take().map(|page| self.route(&page, request.body.as_deref()));
        keep_listed(&mut request.headers);
        request.payload = request.payload.take().map(|payload| self.questions_in(&payload));
        request.body = request.body.take().map(|body| match serde_json::from_str::<Value>(&body) {
            Ok(mut json @ (Value::Object(_) | Value::Array(_))) if is_relevant => {
                self.keep_conversation(&mut json, false);
                json.to_string()
            }
            _ => self.questions_in(&body),
        });
        if !is_relevant {
            request.about.clear();
        }
    }

    fn keep_conversation(&self, json: &mut Value, is_kept: bool) {
        match json {
            Value::String(text) if !is_kept => *text = self.questions_in(text),
            Value::Number(_) => *json = 0.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.keep_conversation(item, is_kept)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.keep_conversation(value, KEPT_FIELDS.split(' ').any(|kept| kept == name));
                }
            }
            _ => {}
        }
    }

    fn event(&self, id: ConnectionId, event: &mut Event) {
        let is_job_reply = self.relevance.jobs.values().any(|job| *job == id);
        let is_relevant = self.relevance.connections.contains(&id) && !is_job_reply;
        let clean = |mut bytes: Vec<u8>| {
            if is_relevant {
                self.overwrite_secrets(&mut bytes)
            } else {
                bytes.fill(b' ')
            }
            bytes
        };
        let clean_text = |text: &mut String| {
            *text = String::from_utf8_lossy(&clean(std::mem::take(text).into_bytes())).into();
        };
        match event {
            Event::Head(_, headers) => keep_listed(headers),
            Event::Bytes(bytes) => *event = Event::readable(clean(std::mem::take(bytes))),
            Event::Text(text) | Event::Named(_, text) | Event::Failed(text) | Event::TimedOut(text) => {
                clean_text(text)
            }
            _ => {}
        }
    }

    fn overwrite_secrets(&self, bytes: &mut [u8]) {
        let mut ranges = secret_ranges(bytes);
        for secret in self.secrets.iter().map(String::as_bytes) {
            let starts = bytes.windows(secret.len()).enumerate().filter(|(_, part)| *part == secret);
            ranges.extend(starts.map(|(start, _)| start..start + secret.len()));
        }
        ranges.into_iter().for_each(|range| bytes[range].fill(b'x'));
    }
}

/// Stands for a job's id, which may be all that it takes to read the job.
fn job_name(request: ConnectionId) -> String {
    format!("job-{request:08}")
}

fn keep_listed(headers: &mut Headers) {
    let is_kept = |name: &str| KEPT_HEADERS.split(' ').any(|kept| kept == name);
    headers.retain(|(name, _)| is_kept(name) || Clues::PROXY_HEADERS.contains(&name.as_str()));
}
