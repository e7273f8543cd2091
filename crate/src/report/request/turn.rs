//! Joins requests into turns. A turn's last request stands for it in every figure about readers.

use super::{Ending, Fingerprint, Request};
use crate::metrics::tenth;
use crate::report::fields::Field;
use crate::report::verdict::Conclusion;
use std::cell::{Cell, RefCell};

type Join = fn(f64, f64) -> f64;

/// Figures that each record has for itself alone, and how a turn's follows from them.
const JOINED: [(Field, Join); 7] = [
    (Field::PERCEIVED, f64::min),
    (Field::FROZEN, |a, b| tenth(a + b)),
    (Field::LONGEST_FRAME, f64::max),
    (Field::INPUT_LATENCY, f64::max),
    (Field::STOP, f64::max),
    (Field::SCROLL_PULLS, |a, b| a + b),
    (Field::MARKUP, |a, b| tenth(a + b)),
];

/// A request's place in its turn. That is known only once the whole log is read, so [`link_turns`] fills it in.
pub(super) struct Step {
    turn: Fingerprint,
    is_last: Cell<bool>,
    /// On the last request of several: the turn's figures of those in `JOINED`.
    joined: RefCell<Box<[(Field, f64)]>>,
}

impl Step {
    pub fn new(turn: Fingerprint) -> Self {
        Self { turn, is_last: Cell::new(true), joined: RefCell::default() }
    }
}

/// Marks the last request of each turn. A turn's requests may be in different groups, as after a retry on another model.
pub(in crate::report) fn link_turns<'a>(requests: impl Iterator<Item = &'a Request>) {
    let mut steps: Vec<(&Request, &Step)> =
        requests.filter_map(|request| Some((request, request.step.as_deref()?))).collect();
    let place = |request: &Request| request.number(Field::TURN_STEP).unwrap_or(0.0) as u32;
    steps.sort_by(|a, b| a.1.turn.cmp(&b.1.turn).then_with(|| place(a.0).cmp(&place(b.0))));
    // Records that repeat a step share only the id, and none of them may hide another.
    for turn in steps.chunk_by(|a, b| a.1.turn == b.1.turn && place(a.0) < place(b.0)) {
        let Some(((_, last), earlier)) = turn.split_last() else { continue };
        earlier.iter().for_each(|(_, step)| step.is_last.set(false));
        last.is_last.set(true);
        let join = |&(field, join): &(Field, Join)| {
            Some((field, turn.iter().filter_map(|(request, _)| request.number(field)).reduce(join)?))
        };
        if !earlier.is_empty() {
            last.joined.replace(JOINED.iter().filter_map(join).collect());
        }
    }
}

/// The last request of each turn.
pub(in crate::report) fn turns<'a>(requests: &[&'a Request]) -> Vec<&'a Request> {
    requests.iter().copied().filter(|request| request.ends_turn()).collect()
}

impl Request {
    /// Whether the record has a `turn` of its own.
    pub fn has_turn(&self) -> bool {
        self.step.is_some()
    }

    /// The same for all the requests of one turn.
    pub fn turn_key(&self) -> Option<Fingerprint> {
        self.step.as_ref().map(|step| step.turn).or(self.id)
    }

    pub fn ends_turn(&self) -> bool {
        self.step.as_ref().is_none_or(|step| step.is_last.get())
    }

    /// Whether its turn ended here with no answer.
    pub fn fails_turn(&self) -> bool {
        let is_empty = self.has_turn()
            && self.traits.conclusion == Conclusion::NoAnswer
            && self.number(Field::TURN_ANSWER).is_none();
        self.ends_turn() && (self.traits.ending == Ending::Failed || is_empty)
    }

    /// Whether it ends a turn that had text on screen.
    pub fn showed_text(&self) -> bool {
        self.ends_turn() && self.number(Field::FIRST_VISIBLE).or(self.turn_figure(Field::PERCEIVED)).is_some()
    }

    /// A figure of the turn that this request ends. None for an earlier request.
    pub fn turn_figure(&self, field: Field) -> Option<f64> {
        let Some(step) = &self.step else { return self.number(field).or_else(|| self.as_turn_of_one(field)) };
        if !step.is_last.get() {
            return None;
        }
        let first_text = (field == Field::PERCEIVED).then(|| self.number(Field::TURN_FIRST_TEXT)).flatten();
        let joined = || step.joined.borrow().iter().find(|(own, _)| *own == field).map(|(_, value)| *value);
        first_text.or_else(joined).or_else(|| self.number(field))
    }

    /// What a record without a `turn` tells of one. Around a tool call it cannot tell the answer from a preamble.
    fn as_turn_of_one(&self, field: Field) -> Option<f64> {
        let without_tools =
            || [Field::TOOL_CALLS, Field::TOOL_WAIT].iter().all(|tools| self.number(*tools) <= Some(0.0));
        match field {
            Field::TURN_FIRST_TEXT => self.number(Field::PERCEIVED),
            Field::TURN_ANSWER if without_tools() => self.number(Field::PERCEIVED),
            Field::TURN_SILENCE if without_tools() => self.number(Field::LONGEST_GAP),
            Field::TURN_DONE => {
                Some(tenth(self.number(Field::INPUT_DELAY)? + self.number(Field::LAST_VISIBLE)?))
            }
            _ => None,
        }
    }
}
