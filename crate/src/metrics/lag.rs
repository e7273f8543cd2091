use super::percentile::Distribution;
use crate::record::{Point, RenderLag};

/// The time from each shown character's arrival to its frame.
pub fn render_lag(arrival: &[Point], visible: &[Point]) -> Option<RenderLag> {
    let mut runs = Vec::new();
    let (mut read, mut frame, mut chars) = (0, 0, 0);
    while let (Some(arrived), Some(shown)) = (arrival.get(read), visible.get(frame)) {
        let until = arrived.1.min(shown.1);
        if until > chars {
            runs.push(((shown.0 - arrived.0).max(0.0), until - chars));
            chars = until;
        }
        read += usize::from(arrived.1 == until);
        frame += usize::from(shown.1 == until);
    }
    let lags = Distribution::new(runs)?;
    Some(RenderLag { p50: lags.percentile(0.5), p95: lags.percentile(0.95), max: lags.percentile(1.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_counts_once() {
        // Nine characters wait 10 ms, one 110 ms, and the last five are never shown.
        let lag = render_lag(&[(0.0, 10), (50.0, 15)], &[(10.0, 9), (110.0, 10)]);
        assert_eq!(lag, Some(RenderLag { p50: 10.0, p95: 65.0, max: 110.0 }));
        assert_eq!(render_lag(&[(0.0, 10)], &[]), None);
    }
}
