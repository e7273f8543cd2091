use crate::trace::Span;

/// Minutes of a page that is busy all the time, in 64 kB.
const MAX_SPANS: usize = 4096;

/// The latest busy stretches, on the page's clock.
#[derive(Default)]
pub struct SpanLog {
    pub spans: Vec<Span>,
    pub forgotten_until: f64,
}

impl SpanLog {
    pub fn push(&mut self, span: Span) {
        if self.spans.len() == MAX_SPANS {
            self.forgotten_until = self.spans[MAX_SPANS / 2].from;
            self.spans.drain(..MAX_SPANS / 2);
        }
        self.spans.push(span);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_drops_the_oldest_and_says_so() {
        let mut log = SpanLog::default();
        for second in 0..10_000 {
            let from = f64::from(second) * 1000.0;
            log.push(Span { from, to: from + 100.0 });
        }
        assert!(log.spans.len() <= MAX_SPANS && log.forgotten_until == log.spans[0].from);
        assert_eq!(log.spans.last(), Some(&Span { from: 9_999_000.0, to: 9_999_100.0 }));
    }
}
