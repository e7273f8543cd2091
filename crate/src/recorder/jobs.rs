//! Many apps POST to start a job and then GET its stream. The id in the POST's reply joins the two.

use super::Request;
use crate::json::Json;
use crate::request::Asked;
use std::rc::Rc;

/// An app asks for the stream as soon as it has the id. A later GET is something else, such as a subscription.
const JOIN_WITHIN_MS: f64 = 5000.0;
/// The app's own handler for an XHR may run, and ask for the stream, just before the reply is reported.
const EARLY_MS: f64 = 50.0;
const REPLIES_KEPT: usize = 64;
const FIELDS_READ: usize = 32;
const LEVELS_READ: u8 = 3;
/// A number up to this long is a counter, which unrelated things share by chance.
const COUNTER_DIGITS: usize = 6;

struct Reply {
    at: f64,
    request: Rc<Request>,
    text: String,
}

#[derive(Default)]
pub struct Jobs(Vec<Reply>);

impl Jobs {
    pub fn note(&mut self, request: Rc<Request>, text: String, at: f64) {
        self.0.drain(..self.0.len().saturating_sub(REPLIES_KEPT - 1));
        self.0.push(Reply { at, request, text });
    }

    /// When the oldest reply is let go.
    pub fn due(&self) -> Option<f64> {
        self.0.first().map(|reply| reply.at + JOIN_WITHIN_MS)
    }

    pub fn expire(&mut self, at: f64) {
        self.0.retain(|reply| reply.at + JOIN_WITHIN_MS > at);
    }

    /// The POST whose reply named something in this URL, which was asked for at `start`.
    pub fn claim(&mut self, url: &str, start: f64) -> Option<Rc<Request>> {
        let path = url.splitn(4, '/').nth(3)?;
        let index = self.0.iter().rposition(|reply| {
            let is_its_id = |key: &str, value: &str| {
                is_in_path(key, value, path)
                    && (!is_counter(value) || counts_the_same(&reply.request, key, value, path))
            };
            (-EARLY_MS..=JOIN_WITHIN_MS).contains(&(start - reply.at))
                && Json::parse(&reply.text).is_some_and(|json| names(&json, &is_its_id, LEVELS_READ))
        })?;
        Some(self.0.remove(index).request)
    }
}

fn names(reply: &Json, is_its_id: &dyn Fn(&str, &str) -> bool, levels: u8) -> bool {
    levels > 0
        && reply.fields().iter().take(FIELDS_READ).any(|(key, value)| match value {
            Json::Object(_) | Json::Array(_) => names(value, is_its_id, levels - 1),
            // A large number is spelled with a point.
            Json::Number(_) => is_its_id(key, value.spelled().trim_end_matches(".0")),
            _ => is_its_id(key, value.text()),
        })
}

fn is_in_path(key: &str, value: &str, path: &str) -> bool {
    // Some replies give the stream's address itself.
    if value.contains('/') {
        return !path.is_empty()
            && value
                .split_once(path)
                .is_some_and(|(before, after)| before.ends_with('/') && after.is_empty());
    }
    let is_id = ["id", "Id", "ID", "job", "hash", "token"].iter().any(|ending| key.ends_with(ending))
        || (value.len() >= 8 && value.bytes().any(|byte| byte.is_ascii_digit()));
    is_id && !value.is_empty() && parts(path).any(|part| part == value)
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '?', '&', '='])
}

fn is_counter(value: &str) -> bool {
    value.len() <= COUNTER_DIGITS && value.bytes().all(|byte| byte.is_ascii_digit())
}

/// A counter joins if the POST asked a model, or if both requests say what it counts: `jobId` and `/jobs/17`.
fn counts_the_same(post: &Request, key: &str, counter: &str, path: &str) -> bool {
    let noun = parts(path).take_while(|&part| part != counter).last().unwrap_or("");
    let noun = noun.strip_suffix('s').unwrap_or(noun);
    let is_named = |name: &str| noun.len() > 2 && name.starts_with(noun);
    is_named(key)
        || post.url.rsplit('/').next().is_some_and(is_named)
        || Asked::read(&post.url, post.body.as_deref()).model_call
}

#[cfg(test)]
mod tests {
    use super::is_in_path;

    #[test]
    fn only_a_whole_id_or_address_joins() {
        assert!(is_in_path("streamId", "abc", "api/stream/abc"));
        assert!(is_in_path("id", "17", "events?job=17&x=1"));
        assert!(is_in_path("next", "/jobs/7/stream", "jobs/7/stream"));
        assert!(!is_in_path("id", "17", "jobs/171"));
        assert!(!is_in_path("status", "stream", "api/stream/abc"));
    }
}
