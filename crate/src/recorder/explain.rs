//! What `debug` says: why a request has no record or no screen times, and the option that cures it.

use super::search::Search;
use super::{Output, Recorder, Request};
use crate::screen::discovery::Choice;

const QUOTED_CHARS: usize = 60;

pub const NO_STREAM: &str = "has no record: it looks like neither a model call nor a stream. If its body is an answer \
    in a known format, and only then, name it in `match`.";
pub const NOT_A_MODEL: &str =
    "has no record: its body is no answer in a known format. Read a format of your own with `decoder`.";
pub const LONG_XHR: &str = "has no record: an XHR is followed for 8 MiB at most.";
pub const NO_TEXT: &str = "has no answer text in a known format. Read it with `decoder`.";
pub const KNOWN_FORMAT: &str =
    "has a record that was read from its response, so no rule had to choose a text.";
pub const SOCKET: &str = "is a WebSocket. With `fromScreen: false`, only a known format is read on it.";
pub const ONLY_WHOLE: &str = "has no record so far: text came in one piece, as a search result or a person's message \
    does. If this is a chat with a model, name its text box in `composer`.";
pub const NO_GROWTH: &str = "has no record: no text grew on screen after it as an answer does.";
pub const LOST_TRACK: &str = "has no record: more of the page changed at once than can be followed.";
pub const OUT_OF_VIEW: &str = "It stayed outside the viewport.";
pub const TOKENIZER_FAILED: &str = "the tokenizer failed, so counts are estimates:";

impl Recorder {
    /// While a search is open, any request may still turn out to have carried its answer.
    pub(super) fn explain_unless_searched(&mut self, request: &Request, reason: &str) {
        if self.searches.open.is_empty() {
            self.explain(request, &[reason]);
        }
    }

    pub(super) fn explain_search(&mut self, search: &Search, reason: &str) {
        match &search.asker {
            Some(asker) => self.explain(asker, &[reason]),
            None if self.config.debug => self.outputs.push(Output::Explain(["a submit ", reason].concat())),
            None => {}
        }
    }

    /// Says which rule refused each text that appeared after a question, and which text was left.
    pub(super) fn explain_choice(&mut self, search: &Search, choice: &Choice) {
        if !self.config.explains_choices {
            return;
        }
        let quote = |text: &str| format!("{:?}", text.chars().take(QUOTED_CHARS).collect::<String>());
        let mut lines = vec![format!("The submit of {} at {:.0} ms:", quote(&search.submit.text), search.at)];
        lines.extend(
            choice.refused.iter().map(|(text, rule)| format!("  refused {}: {rule}", quote(&text.text))),
        );
        lines.push(match (&choice.answer, &choice.error) {
            (Some(answer), _) => format!("  took {}: no rule refused it", quote(&answer.text)),
            (_, Some(error)) => format!("  took {} for an error", quote(&error.text)),
            _ => "  found no answer".into(),
        });
        self.outputs.extend(lines.into_iter().map(Output::Explain));
    }

    pub(super) fn explain(&mut self, request: &Request, parts: &[&str]) {
        if self.config.debug {
            // A query may hold a key.
            let subject = match request.path() {
                "" => "an answer from `begin` or `track` ".into(),
                url => [&request.method, " ", url, " "].concat(),
            };
            self.outputs.push(Output::Explain(subject + &parts.concat()));
        }
    }
}
