//! Events whose data is the text itself, bare, as a JSON string or as HTML.

use super::growth::Growth;
use super::label::{Label, is_heartbeat};
use super::markup;
use crate::record::Format;
use crate::wire::format::{Event, Origin, Reader, Reply};
use crate::wire::{Facts, Kind};

const END_MARKERS: &[&str] = &["[DONE]", "[END]", "[EOS]", "<END>"];
/// As many as it takes for the stream to be given up as foreign.
const MAX_DOUBTED: usize = 32;
/// After a longer run of base64, a plain event is only a marker, such as one for the end.
const LONGEST_WORD: usize = 32;

#[derive(Default)]
pub struct Bare {
    /// Whether texts are JSON strings, as the first one shows.
    quoted: Option<bool>,
    /// Whether they are HTML, as the first one shows too.
    is_html: Option<bool>,
    answer: Growth,
    reasoning: Growth,
    /// Opening events that may be no text, and their moments: the numbers of a counter or a clock, or base64.
    doubted: Vec<(f64, String)>,
    is_base64: bool,
}

impl Reader for Bare {
    fn format(&self) -> Format {
        Format::Generic
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let (data, label) = (event.data, Label::of(event));
        let started = self.quoted.is_some();
        let is_string = event.json.as_str().is_some();
        if event.origin != Origin::Sse && !(is_string && event.origin == Origin::Line) {
            return false;
        }
        if END_MARKERS.contains(&data) || label == Label::End && !event.json.is_object() {
            let is_ours =
                reply.outputs > 0 || !self.doubted.is_empty() && !self.is_base64 && data == "[DONE]";
            if is_ours {
                self.release(reply);
                reply.complete();
            }
            return is_ours;
        }
        // In a stream of JSON, a text with nothing to vouch for it is a malformed event.
        let is_vouched = reply.facts.format.is_none() || is_string || label != Label::None;
        if !started && (reply.outputs > 0 || !is_vouched) {
            return false;
        }
        let kind = match label {
            Label::None | Label::Text => Kind::Answer,
            Label::Reasoning => Kind::Reasoning,
            _ => return false,
        };
        let is_structure =
            !event.json.fields().is_empty() || event.json.items().iter().any(|item| item.is_object());
        let opens_like_json = data.len() > 2 && data.starts_with(['{', '[']);
        if is_structure || !started && (opens_like_json || is_heartbeat(event)) {
            return false;
        }
        if !started {
            let text = event.json.as_str().unwrap_or(data);
            let is_sure = self.is_base64 && self.doubted.iter().any(|(_, text)| text.len() > LONGEST_WORD);
            self.is_base64 = is_sure || fits_base64(text) && (self.is_base64 || is_no_word(text));
            if self.is_base64
                || label == Label::None && data.starts_with(|first: char| first.is_ascii_digit())
            {
                if self.doubted.len() < MAX_DOUBTED {
                    self.doubted.push((reply.at, text.to_owned()));
                }
                return false;
            }
        }
        let text = match (*self.quoted.get_or_insert(is_string), event.json.as_str()) {
            (false, _) => data,
            (true, Some(text)) => text,
            (true, None) => return false,
        };
        let stripped =
            self.is_html.get_or_insert_with(|| markup::is_fragment(text)).then(|| markup::text_of(text));
        let text = stripped.as_deref().unwrap_or(text);
        self.release_doubted(reply);
        if kind == Kind::Answer {
            self.reasoning.release(Kind::Reasoning, reply);
            self.answer.push(kind, text, reply);
        } else {
            self.reasoning.push(kind, text, reply);
        }
        true
    }

    fn complete_at_close(&self, _facts: &Facts) -> bool {
        true
    }

    fn release(&mut self, reply: &mut Reply) {
        self.release_doubted(reply);
        self.reasoning.release(Kind::Reasoning, reply);
        self.answer.release(Kind::Answer, reply);
    }
}

impl Bare {
    fn release_doubted(&mut self, reply: &mut Reply) {
        for (at, text) in self.doubted.drain(..) {
            self.answer.push_at(at, Kind::Answer, &text, reply);
        }
    }
}

fn fits_base64(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(&byte);
    text.len().is_multiple_of(4) && text.trim_end_matches('=').bytes().all(is_digit)
}

/// It is padded, or is long and has capitals inside it.
fn is_no_word(text: &str) -> bool {
    text.ends_with('=') || text.len() >= 8 && text.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
}
