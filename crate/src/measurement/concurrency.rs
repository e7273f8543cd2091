use crate::metrics::sorted;
use crate::trace::Span;

/// The most requests open at one moment during `own`, itself included.
pub fn most_at_once(own: Span, others: &[Span]) -> u32 {
    let overlapping = || others.iter().filter(|other| other.overlap(own.from, own.to) > 0.0);
    let starts = sorted(overlapping().map(|other| (other.from, 0)).collect());
    let ends = sorted(overlapping().map(|other| (other.to, 0)).collect());
    let open_after =
        |(index, start): (usize, &(f64, u32))| index + 1 - ends.partition_point(|end| end.0 <= start.0);
    1 + starts.iter().enumerate().map(open_after).max().unwrap_or(0) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_those_open_together_not_all_that_touch_it() {
        let span = |from, to| Span { from, to };
        let in_turn = [span(0.0, 20.0), span(20.0, 30.0), span(40.0, f64::INFINITY), span(0.0, 10.0)];
        assert_eq!(most_at_once(span(10.0, 50.0), &in_turn), 2);
        assert_eq!(most_at_once(span(5.0, 50.0), &in_turn), 3);
        assert_eq!(most_at_once(span(30.0, 40.0), &in_turn), 1);
    }
}
