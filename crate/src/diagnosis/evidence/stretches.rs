use crate::trace::Span;

/// A free thread takes a waiting read within about two frames.
const HANDOVER_MS: f64 = 30.0;

/// Spans in order, with those that overlap made one.
pub struct Stretches(Vec<Span>);

impl Stretches {
    pub fn of(lists: &[&[Span]]) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        for &span in lists.iter().copied().flatten().filter(|span| span.to > span.from) {
            let first = spans.partition_point(|other| other.to < span.from);
            let end = spans.partition_point(|other| other.from <= span.to);
            let union = |all: Span, one: Span| Span { from: all.from.min(one.from), to: all.to.max(one.to) };
            let merged = spans.drain(first..end).fold(span, union);
            spans.insert(first, merged);
        }
        Self(spans)
    }

    /// How much of the time between two moments they cover.
    pub fn within(&self, from: f64, to: f64) -> f64 {
        let later = &self.0[self.0.partition_point(|span| span.to <= from)..];
        later.iter().take_while(|span| span.from < to).map(|span| span.overlap(from, to)).sum()
    }

    /// The most that a single one of them covers between two moments.
    pub fn longest_within(&self, from: f64, to: f64) -> f64 {
        let later = &self.0[self.0.partition_point(|span| span.to <= from)..];
        later.iter().take_while(|span| span.from < to).map(|span| span.overlap(from, to)).fold(0.0, f64::max)
    }

    /// How long they had gone on, with no real break, up to a moment. Nothing before `from` counts.
    pub fn leading_to(&self, from: f64, moment: f64) -> f64 {
        let mut reached = moment;
        for span in self.0[..self.0.partition_point(|span| span.from < moment)].iter().rev() {
            if span.to < reached - HANDOVER_MS || reached <= from {
                break;
            }
            reached = span.from;
        }
        self.within(reached.max(from), moment)
    }
}
