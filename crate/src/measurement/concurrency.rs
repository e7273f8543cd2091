use crate::trace::Span;

/// The most requests open at one moment during `own`, itself included.
pub fn most_at_once(own: Span, others: &[Span]) -> u32 {
    let overlapping = others.iter().filter(|other| other.overlap(own.from, own.to) > 0.0);
    let (mut starts, mut ends): (Vec<f64>, Vec<f64>) =
        overlapping.map(|other| (other.from, other.to)).unzip();
    starts.sort_by(f64::total_cmp);
    ends.sort_by(f64::total_cmp);
    let open_after = |(index, start): (usize, &f64)| index + 1 - ends.partition_point(|end| end <= start);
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
