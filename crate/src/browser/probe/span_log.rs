use crate::trace::Span;

/// Minutes of a page that is busy all the time, in 64 kB.
const MAX_SPANS: usize = 4096;

/// The latest busy stretches, on the page's clock.
#[derive(Default)]
pub struct SpanLog {
    spans: Vec<Span>,
    forgotten_until: f64,
}

impl SpanLog {
    pub fn push(&mut self, span: Span) {
        if self.spans.len() == MAX_SPANS {
            self.forgotten_until = self.spans[MAX_SPANS / 2].from;
            self.spans.drain(..MAX_SPANS / 2);
        }
        self.spans.push(span);
    }

    /// Those that reach past `zero`, counted from it.
    pub fn since(&self, zero: f64) -> Vec<Span> {
        let later = self.spans.iter().filter(|span| span.to > zero);
        later.map(|span| Span { from: span.from - zero, to: span.to - zero }).collect()
    }

    pub fn has_forgotten(&self, zero: f64) -> bool {
        self.forgotten_until > zero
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
        assert!(log.since(0.0).len() <= MAX_SPANS && log.has_forgotten(0.0));
        assert!(!log.has_forgotten(9_998_500.0));
        assert_eq!(log.since(9_998_500.0), [Span { from: 500.0, to: 600.0 }]);
    }
}
