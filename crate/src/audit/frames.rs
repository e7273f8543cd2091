//! What a frame costs, and whether that grows.
//!
//! The cost is the main thread's CPU time, divided by the frames in which the page changed. Unlike the time between
//! frames, it shows a rise before frames are dropped, and hardly depends on what else the machine is doing.

use super::check::Answer;
use crate::metrics::tenth;
use serde::{Deserialize, Serialize};

/// How many points an answer's curve has at most.
const POINTS: u32 = 8;
/// A smaller rise leaves room in a frame of 16.7 ms, and comes with any layout of more text.
const LEAST_RISE_MS: f64 = 8.0;
/// It is low, so that a cost which every frame has does not hide one that grows.
const LEAST_RATIO: f64 = 1.1;
/// Paint and compositing are not counted as style and layout, but grow with them, so less than half is enough.
const LAYOUT_SHARE: f64 = 0.35;

/// Running totals, read a few times a second while an answer streams.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Sample {
    /// How many the model had written by then.
    pub tokens: f64,
    /// Frames in which the document changed.
    pub frames: f64,
    /// Batches of changes to the document. A frame may have several.
    pub updates: f64,
    pub cpu_ms: f64,
    pub script_ms: f64,
    /// Style and layout.
    pub layout_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub tokens: f64,
    pub ms: f64,
    pub layout_ms: f64,
}

/// What the page did over a part of an answer: a difference of samples, with `tokens` as its place on the axis.
#[derive(Clone, Copy, Debug)]
pub struct Stretch(Sample);

impl Stretch {
    fn between(from: &Sample, to: &Sample, tokens: f64) -> Option<Self> {
        (to.frames > from.frames).then_some(Self(Sample {
            tokens,
            frames: to.frames - from.frames,
            updates: to.updates - from.updates,
            cpu_ms: to.cpu_ms - from.cpu_ms,
            script_ms: to.script_ms - from.script_ms,
            layout_ms: to.layout_ms - from.layout_ms,
        }))
    }

    pub fn join(stretches: &[Self]) -> Self {
        let sum = |part: fn(&Sample) -> f64| stretches.iter().map(|stretch| part(&stretch.0)).sum::<f64>();
        Self(Sample {
            tokens: sum(|it| it.tokens) / stretches.len() as f64,
            frames: sum(|it| it.frames),
            updates: sum(|it| it.updates),
            cpu_ms: sum(|it| it.cpu_ms),
            script_ms: sum(|it| it.script_ms),
            layout_ms: sum(|it| it.layout_ms),
        })
    }

    pub fn point(&self) -> Point {
        let Sample { tokens, frames, cpu_ms, layout_ms, .. } = self.0;
        Point { tokens: tokens.round(), ms: tenth(cpu_ms / frames), layout_ms: tenth(layout_ms / frames) }
    }
}

/// The samples from the first token to the last. What a page does to send a prompt or to finish an answer is no frame's cost.
fn while_streaming(answer: &Answer) -> Vec<&Sample> {
    let mut samples: Vec<_> = answer.samples.iter().filter(|sample| sample.tokens > 0.0).collect();
    let streaming = samples.iter().take_while(|sample| sample.tokens < f64::from(answer.tokens)).count();
    // A page that has fallen behind is sampled seldom, and then the sample after the last token is needed too.
    samples.truncate(if streaming < POINTS as usize { streaming + 1 } else { streaming });
    samples
}

pub fn along_answer(answer: &Answer) -> Vec<Stretch> {
    let step = f64::from(answer.tokens) / f64::from(POINTS);
    let samples = while_streaming(answer);
    let Some(mut from) = samples.first().copied() else { return Vec::new() };
    let mut stretches = Vec::new();
    for (index, &to) in samples.iter().enumerate() {
        let is_due = (to.tokens / step).floor() > (from.tokens / step).floor() || index + 1 == samples.len();
        if let Some(stretch) = Stretch::between(from, to, from.tokens.midpoint(to.tokens)).filter(|_| is_due)
        {
            stretches.push(stretch);
            from = to;
        }
    }
    stretches
}

/// The answer as one stretch, placed by the length of the conversation before it.
pub fn whole_answer(answer: &Answer) -> Option<Stretch> {
    let samples = while_streaming(answer);
    Stretch::between(samples.first()?, samples.last()?, f64::from(answer.history_tokens))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    pub from: Point,
    pub to: Point,
    /// The rise is in style and layout, more than in script.
    pub is_layout: bool,
}

impl Growth {
    /// Sets the last `count` stretches against the first.
    pub fn between_ends(stretches: &[Stretch], count: usize) -> Option<Self> {
        let (first, rest) = stretches.split_at_checked(count)?;
        let (early, late) = (Stretch::join(first), Stretch::join(rest.rchunks(count).next()?));
        let (from, to) = (early.point(), late.point());
        // On a busy machine a frame takes in more updates, and so costs more, though no update has become dearer.
        let per_update = |stretch: Stretch| stretch.0.cpu_ms / stretch.0.updates.max(1.0);
        let has_grown = to.ms - from.ms >= LEAST_RISE_MS
            && to.ms >= from.ms * LEAST_RATIO
            && per_update(late) >= per_update(early) * LEAST_RATIO;
        let script_rise = late.0.script_ms / late.0.frames - early.0.script_ms / early.0.frames;
        let is_layout = to.layout_ms - from.layout_ms > script_rise.max((to.ms - from.ms) * LAYOUT_SHARE);
        has_grown.then_some(Self { from, to, is_layout })
    }
}
