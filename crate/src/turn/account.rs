//! A turn's figures, added up one request at a time.

use super::{Cause, FOLLOW_UP_MS, KEPT, Turns};
use crate::metrics::tenth;
use crate::record::{GaugeRecord, Outcome, Point, Turn};
use crate::trace::Span;
use serde::{Deserialize, Serialize};

/// Fewer new letters than this, ahead of the answer, are a speaker's name or a time of day.
const FEWEST_PROGRESS_LETTERS: usize = 4;

/// What the reader saw during one request. Its moments are on the page's clock.
pub struct Step {
    pub span: Span,
    /// Each frame that showed more of its answer, with the characters so far.
    pub frames: Vec<Point>,
    /// The characters before its last tool call, if it made one.
    pub preamble_chars: Option<u32>,
    /// Each frame since the action that showed new words anywhere, with their letters.
    pub news: Vec<(f64, usize)>,
    /// The tab was never hidden, and never showed another chat.
    pub is_seen_throughout: bool,
}

/// What the findings about a turn need beside its figures.
#[derive(Default)]
pub struct TurnEvidence {
    /// The longest silence that ended with this request.
    pub silence_ms: f64,
    /// How many attempts failed just before this request, and for how long they and the waits after them went on.
    pub retries: Option<(u32, f64)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    action: f64,
    figures: Turn,
    /// Silences up to this moment have been counted.
    counted_until: Option<f64>,
    /// When the first of the latest failures in a row began, and how many there are.
    failures: Option<(f64, u32)>,
}

impl Turns {
    /// The turn of this action has shown text. With no action, any turn that did so shortly before this moment counts.
    pub fn has_answered(&self, action: Option<f64>, at: f64) -> bool {
        self.accounts.iter().any(|account| {
            let done = account.figures.done_ms.map(|done| account.action + done);
            done.is_some_and(|done| {
                action.map_or(at < done + FOLLOW_UP_MS, |action| action == account.action)
            })
        })
    }

    /// Gives a record its turn's figures so far. Answers that one action asks for side by side are a turn each.
    pub fn add(&mut self, cause: Cause, step: &Step, record: &mut GaugeRecord) -> TurnEvidence {
        let known =
            self.accounts.iter().rposition(|account| cause.is_sequel && account.action == cause.action);
        let mut account = known.map(|index| self.accounts.remove(index)).unwrap_or_else(|| {
            self.count += 1;
            let figures = Turn { id: record.id.clone(), number: self.count, ..Turn::default() };
            Account { action: cause.action, figures, ..Account::default() }
        });
        let evidence = account.add(step, record);
        record.turn = Some(account.figures.clone());
        self.accounts.drain(..self.accounts.len().saturating_sub(KEPT - 1));
        self.accounts.push(account);
        evidence
    }
}

impl Account {
    fn add(&mut self, step: &Step, record: &mut GaugeRecord) -> TurnEvidence {
        let action = self.action;
        let since_action = |at: f64| tenth((at - action).max(0.0));
        // A replay has frames, but no time of its first text.
        let frames = if record.first_visible_ms.is_some() { &step.frames[..] } else { &[] };
        let turn = &mut self.figures;
        turn.step += 1;

        let first_text = frames.first().map(|frame| record.perceived_ms.unwrap_or(since_action(frame.0)));
        record.perceived_ms = first_text.filter(|_| turn.first_text_ms.is_none());
        turn.first_text_ms = turn.first_text_ms.or(first_text);
        let progress =
            step.news.iter().find(|news| news.1 >= FEWEST_PROGRESS_LETTERS).map(|news| since_action(news.0));
        turn.first_progress_ms =
            [turn.first_progress_ms, progress, first_text].into_iter().flatten().reduce(f64::min);
        turn.answer_ms = match step.preamble_chars {
            Some(preamble) if preamble >= record.answer_chars => None,
            Some(preamble) if preamble > 0 => {
                frames.iter().find(|frame| frame.1 > preamble).map(|frame| since_action(frame.0))
            }
            Some(_) => first_text,
            None => turn.answer_ms.or(first_text),
        };
        if let Some(last) = frames.last() {
            turn.done_ms =
                record.last_visible_ms.map(|_| since_action(last.0).max(turn.first_text_ms.unwrap_or(0.0)));
        }

        let has_failed = matches!(record.outcome, Outcome::Error | Outcome::Truncated);
        let awaits_more = has_failed || turn.answer_ms.is_none();
        let silence_ms = self.count_silence(step, frames, awaits_more);
        let retries = self.failures.map(|(since, count)| (count, step.span.from - since));
        let (since, count) = self.failures.unwrap_or((step.span.from, 0));
        self.failures = has_failed.then_some((since, count + 1));
        TurnEvidence { silence_ms, retries }
    }

    /// The longest time with nothing new on screen, from the last that was counted until this request's end.
    fn count_silence(&mut self, step: &Step, frames: &[Point], awaits_more: bool) -> f64 {
        let Some(from) = self.counted_until.or(frames.first().map(|frame| frame.0)) else { return 0.0 };
        let to = frames.last().filter(|_| !awaits_more).map_or(step.span.to, |frame| frame.0);
        let shown = frames.iter().map(|frame| frame.0).chain(step.news.iter().map(|news| news.0));
        let mut moments: Vec<f64> = shown.filter(|at| *at > from && *at <= to).chain([from]).collect();
        moments.sort_by(f64::total_cmp);
        self.counted_until = moments.last().copied();
        moments.extend(awaits_more.then_some(to));
        let longest = moments.windows(2).fold(0.0, |longest, pair| f64::max(longest, pair[1] - pair[0]));

        let turn = &mut self.figures;
        turn.longest_silence_ms =
            step.is_seen_throughout.then(|| tenth(longest).max(turn.longest_silence_ms.unwrap_or(0.0)));
        if step.is_seen_throughout { longest } else { 0.0 }
    }
}
