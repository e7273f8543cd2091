//! Counts and medians over all the turns of a run.

use crate::record::Delivery;
use crate::report::Metric;
use crate::report::fields::Field;
use crate::report::percentile::{median, percentile};
use crate::report::request::{Request, samples};
use crate::report::text::{counted, duration, out_of, rate};
use crate::report::verdict::Conclusion;

/// With fewer, p95 is little more than the slowest.
const ENOUGH_FOR_P95: usize = 100;

pub(in crate::report) struct Readers {
    pub requests: usize,
    pub turns: usize,
    /// Turns that ended with an answer, which may have been filtered or have met the token limit.
    pub answered: usize,
    pub failed: usize,
    pub stopped: usize,
    /// Records without a `turn` that had no text. They do not count as failed, since the answer may have come next.
    pub empty: usize,
    pub filtered: usize,
    pub at_token_limit: usize,
    /// Whole answers on a path that was shown to flow.
    pub smooth: usize,
    pub buffered: usize,
    pub showed_text: usize,
    pub timed_from_action: usize,
    /// `perceived_ms`, or `first_visible_ms` if most turns have no known action.
    pub wait: Metric,
    /// Its values, sorted.
    pub waits: Vec<f64>,
    pub preamble: Option<Preamble>,
    pub figures: Vec<Figure>,
}

/// The turns whose first text was not the answer proper, and their medians.
pub(in crate::report) struct Preamble {
    pub turns: usize,
    pub answer_ms: f64,
    pub silence_ms: Option<f64>,
}

#[derive(Clone)]
pub(in crate::report) struct Figure {
    pub name: &'static str,
    pub value: String,
    pub note: String,
}

impl Readers {
    /// `turns` are the last requests of each.
    pub fn of(requests: &[&Request], turns: &[&Request]) -> Self {
        let count = |test: &dyn Fn(&Request) -> bool| turns.iter().filter(|turn| test(turn)).count();
        let concluded = |conclusion| count(&|turn| turn.traits.conclusion == conclusion);
        let delivered =
            |turn: &Request, delivery: Delivery| turn.traits.delivery.as_deref() == Some(delivery.as_str());
        let is_empty = |turn: &Request| !turn.has_turn() && turn.traits.conclusion == Conclusion::NoAnswer;

        let [from_action, from_request] = [Field::PERCEIVED, Field::FIRST_VISIBLE].map(Metric);
        let whole = samples(turns, from_action);
        let timed_from_action = whole.len();
        let (wait, waits) = match whole.len() * 2 >= count(&|turn| turn.showed_text() && !turn.fails_turn()) {
            true => (from_action, whole),
            false => (from_request, samples(turns, from_request)),
        };
        let mut readers = Self {
            requests: requests.len(),
            turns: turns.len(),
            answered: count(&|turn| turn.is_complete() && !turn.fails_turn() && !is_empty(turn)),
            failed: count(&Request::fails_turn),
            stopped: concluded(Conclusion::Stopped),
            empty: count(&is_empty),
            filtered: concluded(Conclusion::Filtered),
            at_token_limit: concluded(Conclusion::AtTokenLimit),
            smooth: count(&|turn| {
                turn.traits.conclusion == Conclusion::Whole && delivered(turn, Delivery::Smooth)
            }),
            buffered: count(&|turn| delivered(turn, Delivery::Buffered)),
            showed_text: count(&Request::showed_text),
            timed_from_action,
            wait,
            waits,
            preamble: Preamble::of(turns),
            figures: Vec::new(),
        };
        readers.figures = readers.figures(requests);
        readers
    }

    pub fn is_from_action(&self) -> bool {
        self.wait.0 == Field::PERCEIVED
    }

    pub fn median_wait(&self) -> Option<f64> {
        median(&self.waits)
    }

    /// What to call a turn. Where each is one request, the plainer word serves.
    pub fn noun(&self) -> &'static str {
        if self.requests > self.turns { "turn" } else { "request" }
    }

    /// Such as "5 of 20 answers". A finding that no record has comes from the lab's own checks.
    pub fn among_requests(&self, some: usize) -> String {
        match some {
            0 => "the lab's checks".to_owned(),
            _ => out_of(some, self.requests, if self.requests > self.turns { "request" } else { "answer" }),
        }
    }

    /// Medians. What no turn has is left out.
    fn figures(&self, requests: &[&Request]) -> Vec<Figure> {
        let typical = |field| median(&samples(requests, Metric(field)));
        let at = |percent| percentile(&self.waits, percent).map(duration).unwrap_or_default();
        let spread = match self.waits.len() {
            1 => "one answer".to_owned(),
            answers @ ..ENOUGH_FOR_P95 => {
                format!("{} to {} in {}", at(0.0), at(100.0), counted(answers, "answer"))
            }
            _ => format!("p75 {}, p95 {}", at(75.0), at(95.0)),
        };
        let (start, end) = match self.is_from_action() {
            true => ("", Field::TURN_DONE),
            false => ("from the request; ", Field::LAST_VISIBLE),
        };
        let (arriving, showing) = (typical(Field::DECODE_RATE), typical(Field::VISIBLE_RATE));
        let pace = match (showing, arriving) {
            (Some(_), Some(tokens)) => format!("on screen; {} on the network", rate(tokens)),
            (Some(_), None) => "on screen".to_owned(),
            (None, _) => "on the network".to_owned(),
        };
        let answer = typical(Field::TURN_ANSWER).filter(|_| self.preamble.is_some());
        [
            ("First text", self.median_wait().map(duration), format!("{start}{spread}")),
            ("Answer proper", answer.map(duration), "after any preamble, in all turns".to_owned()),
            ("Rate", showing.or(arriving).map(|tokens| format!("{} tokens/s", rate(tokens))), pace),
            (
                "Longest pause",
                typical(Field::TURN_SILENCE).map(duration),
                "with no new text on screen".to_owned(),
            ),
            ("Longest freeze", typical(Field::LONGEST_FRAME).map(duration), "of the page".to_owned()),
            ("Whole answer", typical(end).map(duration), format!("{start}until its last text is on screen")),
        ]
        .into_iter()
        .filter_map(|(name, value, note)| Some(Figure { name, value: value?, note }))
        .collect()
    }
}

impl Preamble {
    fn of(turns: &[&Request]) -> Option<Self> {
        let is_late = |turn: &&Request| {
            let first = turn.number(Field::TURN_FIRST_TEXT);
            first.is_some() && turn.number(Field::TURN_ANSWER) > first && !turn.fails_turn()
        };
        let late: Vec<_> = turns.iter().copied().filter(is_late).collect();
        let typical = |field| median(&samples(&late, Metric(field)));
        Some(Self {
            turns: late.len(),
            answer_ms: typical(Field::TURN_ANSWER)?,
            silence_ms: typical(Field::TURN_SILENCE),
        })
    }
}
