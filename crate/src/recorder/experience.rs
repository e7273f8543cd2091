//! How the page treated the reader while an answer came: its frames, their input, their scrolling and Stop.

use super::Recorder;
use super::answer::Answer;
use crate::capture::{Gesture, Position};
use crate::diagnosis::reader::Evidence;
use crate::metrics::tenth;
use crate::record::{GaugeRecord, Responsiveness, Stability};
use crate::trace::Span;

/// A frame counts as frozen beyond this, as a long task does.
const FRAME_BUDGET_MS: f64 = 50.0;
/// The browser reports no interaction that was quicker than this.
const QUICKEST_INTERACTION_MS: f64 = 16.0;
/// Pages follow their text while the reader is about this near to its end.
const NEAR_END_PX: f64 = 40.0;
/// A scroll this soon after a gesture towards the end, or a press, is the reader's own.
const OWN_SCROLL_MS: f64 = 1000.0;
/// A page that pulls back on every token may do so before any scroll away is reported.
const PULL_WITHIN_MS: f64 = 300.0;

pub enum Motion {
    Gesture(Gesture),
    Scrolled(Position),
}

impl Recorder {
    pub(super) fn describe_experience(&self, answer: &Answer, record: &mut GaugeRecord) -> Evidence {
        let (log, browser, span) = (&self.log, &self.config.browser, answer.span());
        let is_during = |at: f64| at > span.from && at <= span.to;
        let is_known = (answer.was_watched || answer.is_expected && self.screen.is_watched())
            && !self.screen.was_hidden_since(span.from);
        let has_frames = is_known && browser.has_long_frames && log.forgotten_until <= span.from;
        let long_frames =
            || log.long_frames.iter().filter(|frame| frame.to > span.from && frame.from < span.to);
        let paints: Vec<_> = log.paints.iter().filter(|paint| is_during(paint.at)).collect();
        let short_frames = paints.iter().map(|paint| (paint.at - paint.began).min(FRAME_BUDGET_MS));
        let motions = || log.motions.iter().filter(|motion| is_during(motion.0));
        let has_tried =
            motions().any(|motion| matches!(motion.1, Motion::Gesture(Gesture::Key | Gesture::Press)));
        let interactions = log.interactions.iter().filter(|interaction| is_during(interaction.from));
        let last_text = answer.context.screen.frames.last().map(|frame| answer.zero + frame.0);

        record.responsiveness = Some(Responsiveness {
            frozen_ms: has_frames.then(|| {
                tenth(long_frames().fold(0.0, |sum, frame| sum + (length(frame) - FRAME_BUDGET_MS).max(0.0)))
            }),
            longest_frame_ms: long_frames()
                .map(length)
                .chain(short_frames)
                .reduce(f64::max)
                .filter(|_| has_frames)
                .map(tenth),
            input_latency_ms: (is_known && has_tried && browser.has_interactions)
                .then(|| tenth(interactions.map(length).fold(QUICKEST_INTERACTION_MS, f64::max))),
            stop_ms: answer
                .stop_pressed_at
                .zip(last_text)
                .filter(|_| is_known)
                .map(|(stop, text)| tenth((text - stop).max(0.0))),
        });
        let first_text = answer.context.screen.frames.first().map(|frame| answer.zero + frame.0);
        // An answer may open with a mark, which shows before its first word does.
        let arrived =
            record.first_answer_ms.map(|at| answer.zero + at).or(first_text).filter(|_| first_text.is_some());
        record.stability = Some(Stability {
            scroll_pulls: count_pulls(motions()).filter(|_| is_known),
            markup_ms: arrived
                .filter(|_| is_known)
                .map(|from| tenth(self.screen.markup_ms(Span { from, ..span }))),
        });
        let frame_waits =
            paints.iter().map(|paint| paint.at - paint.requested).filter(|_| is_known).collect();
        Evidence { frame_waits, ..Evidence::default() }
    }
}

fn length(span: &Span) -> f64 {
    span.to - span.from
}

/// None unless the reader scrolled away from the end.
fn count_pulls<'a>(motions: impl Iterator<Item = &'a (f64, Motion)>) -> Option<u32> {
    let mut pulls = None;
    let (mut tried_at, mut is_away, mut last_top) = (None, false, None);
    let mut own_until = f64::NEG_INFINITY;
    for &(at, ref motion) in motions {
        match *motion {
            Motion::Gesture(Gesture::ScrollUp) => (tried_at, own_until) = (Some(at), f64::NEG_INFINITY),
            Motion::Gesture(Gesture::ScrollDown | Gesture::Press) => {
                (tried_at, own_until) = (None, at + OWN_SCROLL_MS)
            }
            Motion::Gesture(Gesture::Key) => {}
            Motion::Scrolled(Position { top, to_end }) => {
                let went_up = last_top.replace(top).is_none_or(|last| top < last);
                let is_thwarted = tried_at.is_some_and(|tried| at - tried < PULL_WITHIN_MS) && !went_up;
                if to_end > NEAR_END_PX && went_up {
                    (is_away, tried_at, pulls) = (true, None, pulls.or(Some(0)));
                } else if to_end <= NEAR_END_PX && (is_away || is_thwarted) {
                    *pulls.get_or_insert(0) += u32::from(at > own_until);
                    (is_away, tried_at) = (false, None);
                }
            }
        }
    }
    pulls
}
