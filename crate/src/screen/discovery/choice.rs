//! Which of the passages that appeared after a submit is its answer, if any is: a table of named rules.

use super::Prompt;
use super::candidate::{Candidate, LONG_LETTERS};
use super::outline::{Part, Purpose, blocks};
use super::passage::{Question, passages};
use super::tape::{Asides, Tape};
use crate::capture::ConnectionId;

/// Of several texts that streamed the last is the answer, unless an earlier one is so many times as long.
const DWARFED: usize = 3;
const MOST_PASSAGES: usize = 64;

/// What is known of a submit.
pub struct Brief<'a> {
    pub prompt: &'a Prompt,
    pub tape: &'a Tape,
    /// Its answer first appears in this time, and does not arrive before `asked_at`.
    pub during: std::ops::Range<f64>,
    pub asked_at: f64,
    pub questions: &'a [Question],
    /// When the reader has pressed keys since.
    pub keys: &'a [f64],
    /// The box is known to be a chat's.
    pub is_chat: bool,
    /// The page has emptied the box, which a search does not.
    pub is_emptied: bool,
    /// The page has emptied the box, or says that it is busy with its text.
    pub was_taken: bool,
    /// A text that came in one piece may be the answer.
    pub takes_whole: bool,
    /// A text that is not on the tape may be the answer.
    pub takes_unseen: bool,
    /// The same, but only if the page shows the prompt as a chat does. A form's thanks may be typed out too.
    pub unseen_needs_echo: bool,
    /// These carry answers that have records of their own.
    pub taken: &'a [ConnectionId],
    /// The look of the last answer that streamed on this page.
    pub look: &'a str,
}

#[derive(Default)]
pub struct Choice {
    pub answer: Option<Box<Candidate>>,
    /// With no answer: an error that the page showed where one would be.
    pub error: Option<Box<Candidate>>,
    /// There is text on the wire and on screen, though perhaps only in one piece.
    pub has_whole_text: bool,
    /// The page shows the question as a chat does.
    pub has_echo: bool,
    /// Each text that was refused, with the rule that did it.
    pub refused: Vec<(Candidate, &'static str)>,
}

impl Choice {
    /// The connections that carried any of the texts.
    pub fn carriers(&self, tape: &Tape) -> impl Iterator<Item = ConnectionId> {
        let refused = self.refused.iter().map(|(text, _)| text);
        self.answer.as_deref().into_iter().chain(refused).flat_map(|text| text.carriers(tape))
    }
}

/// What a rule may look at: the submit, and the texts that earlier rules have left.
struct Field<'a> {
    brief: &'a Brief<'a>,
    rivals: &'a [Candidate],
    has_echo: bool,
}

type Rule = (&'static str, fn(&Candidate, &Field) -> bool);

/// An answer meets all of these.
const REQUIREMENTS: [Rule; 8] = [
    ("an answer is not marked as an error", |text, _| !text.is_error),
    ("an answer is not the reader's own typing", |text, field| {
        !text.grew_with(field.brief.keys, field.brief.tape)
    }),
    ("an answer does not continue older text", |text, _| !text.continues_old),
    ("an answer did not come with one that has its own record", |text, field| {
        text.carrier.is_none_or(|carrier| !field.brief.taken.contains(&carrier))
    }),
    ("an answer is in the traffic, unless the page sent the question unseen", |text, field| {
        let acts_as_chat = field.has_echo || !field.brief.unseen_needs_echo;
        text.carrier.is_some() || field.brief.takes_unseen && acts_as_chat && text.purpose != Purpose::Editor
    }),
    ("outside a known chat, an answer follows a question that left its box or is shown", |_, field| {
        field.brief.is_chat || field.brief.was_taken || field.has_echo
    }),
    ("outside a known chat, an answer is not mostly digits", |text, field| {
        let digits = text.letters.iter().filter(|letter| letter.char.is_ascii_digit()).count();
        field.brief.is_chat || digits * 5 < text.letters.len() * 2
    }),
    ("an answer streams, or stands where a known chat's answers do", |text, Field { brief, .. }| {
        let is_placeholder = text.text.ends_with('…') || text.text.ends_with("..");
        // Only its place tells a short answer from an error or a speaker's name. Until that is known, the wire must vouch for it.
        let is_placed = if brief.look.is_empty() { text.carrier.is_some() } else { text.look == brief.look };
        let is_placed = is_placed || text.letters.len() >= LONG_LETTERS;
        text.is_streamed || brief.takes_whole && !text.purpose.is_aside() && !is_placeholder && is_placed
    }),
];

/// Each of these, in turn, refuses the texts that fail it, unless all do.
const PREFERENCES: [Rule; 9] = [
    ("another text is in the traffic", |text, _| text.carrier.is_some()),
    ("another text is outside the page's navigation and status lines", |text, _| !text.purpose.is_aside()),
    ("its messages are marked as a tool's, reasoning or a title", |text, field| {
        !is_more_marked(text, field, |text| text.asides)
    }),
    ("another text looks like this chat's last answer", |text, field| text.look == field.brief.look),
    ("its first message is marked as a tool's, reasoning or a title", |text, field| {
        !is_more_marked(text, field, |text| text.opening_asides)
    }),
    ("another text streamed", |text, _| text.is_streamed),
    ("it is a short label after a longer text", |text, field| {
        let is_label = text.letters.len() < LONG_LETTERS && !text.ends_a_sentence();
        let is_answer = |other: &&Candidate| other.is_streamed && other.ends_a_sentence();
        let is_before =
            |other: &Candidate| other.last_at() <= text.last_at() && other.letters.len() > text.letters.len();
        !(is_label && field.rivals.iter().filter(is_answer).any(is_before))
    }),
    ("another text is much longer", |text, field| {
        let weight = text.letters.len() * if text.is_streamed { DWARFED } else { 1 };
        field.rivals.iter().all(|other| other.letters.len() <= weight)
    }),
    ("another text came later", |text, field| {
        field.rivals.iter().all(|other| other.first_at() <= text.first_at())
    }),
];

fn is_more_marked(text: &Candidate, field: &Field, marks: fn(&Candidate) -> Asides) -> bool {
    let standards = field.rivals.iter().filter(|other| other.is_streamed || other.look == field.brief.look);
    standards.into_iter().any(|other| marks(text).exceed(marks(other)))
}

pub fn choose(outline: &[Part], brief: &Brief) -> Choice {
    let (mut passages, has_echo) = passages(blocks(outline), brief);
    passages.retain(|passage| brief.during.contains(&passage.blocks[0].first_at()));
    // A page of search results has hundreds, none of which grew.
    let is_crowded = passages.len() > MOST_PASSAGES;
    passages.retain(|passage| !is_crowded || passage.blocks.iter().any(|block| block.steps() > 1));
    let acts_as_chat = brief.is_chat || has_echo && brief.is_emptied;
    let candidate = |passage| Candidate::of(passage, brief, acts_as_chat);
    let mut all: Vec<Candidate> = passages.into_iter().take(MOST_PASSAGES).map(candidate).collect();

    let has_whole_text = all.iter().any(|text| text.carrier.is_some() && text.letters.len() >= LONG_LETTERS);
    let error = all.iter().find(|text| text.is_error && acts_as_chat).cloned().map(Box::new);
    let mut refused = Vec::new();
    let rules =
        REQUIREMENTS.iter().map(|rule| (rule, true)).chain(PREFERENCES.iter().map(|rule| (rule, false)));
    for (&(name, passes), is_required) in rules {
        let field = Field { brief, rivals: &all, has_echo };
        let results: Vec<bool> = all.iter().map(|text| passes(text, &field)).collect();
        if is_required || results.contains(&true) {
            let mut results = results.into_iter();
            refused.extend(all.extract_if(.., |_| results.next() == Some(false)).map(|text| (text, name)));
        }
    }
    // Beside an error, a text that came whole is its heading or a hint.
    let answer = all.into_iter().next().filter(|text| text.is_streamed || error.is_none()).map(Box::new);
    Choice { error: error.filter(|_| answer.is_none()), answer, has_whole_text, has_echo, refused }
}
