use super::fluidity::Fluidity;
use super::percentile::Distribution;
use super::rates::SHORTEST_WINDOW_MS;
use super::{STALL_MS, Series, tenth};
use crate::record::Cadence;

/// How evenly the answer grew. `tokens_per_char` shares the answer's tokens out over its updates.
pub fn cadence(series: Series, tokens_per_char: f64) -> Option<Cadence> {
    let tokens_by = |chars: u32| (f64::from(chars) * tokens_per_char).round() as u32;
    let mut tokens = tokens_by(series.points.first()?.1).max(1);
    let gaps = series.gaps();

    let mut fluidity = Fluidity::default();
    fluidity.at_once(tokens - 1);
    let mut waited = 0.0;
    for (gap, point) in gaps.iter().zip(series.points.iter().skip(1)) {
        // An update of less than a token leaves its gap to the one that completes the token.
        waited += gap;
        let gained = tokens_by(point.1).saturating_sub(tokens);
        if gained > 0 {
            fluidity.update(waited, gained);
            tokens += gained;
            waited = 0.0;
        }
    }

    let stalls = || gaps.iter().filter(|&&gap| gap > STALL_MS);
    let distribution = Distribution::new(gaps.iter().map(|&gap| (gap, 1)).collect());
    let percentile = |share| distribution.as_ref().map(|gaps| gaps.percentile(share));
    Some(Cadence {
        updates: series.points.len() as u32,
        gap_p50_ms: percentile(0.5),
        gap_p95_ms: percentile(0.95),
        gap_max_ms: percentile(1.0),
        stalls: stalls().count() as u32,
        // Summed from +0: an empty float sum is -0.
        stall_ms: tenth(stalls().fold(0.0, |sum, gap| sum + gap)),
        fluidity: fluidity.index().filter(|_| gaps.iter().sum::<f64>() >= SHORTEST_WINDOW_MS),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::ToolWait;

    #[test]
    fn gaps_of_30_200_and_50_meet_two_deadlines_of_five() {
        let points = [(0.0, 4), (30.0, 8), (230.0, 12), (280.0, 16)];
        let cadence = cadence(Series { points: &points, tool_waits: &[] }, 0.25).unwrap();
        assert_eq!(cadence.fluidity, Some(0.4));
        assert_eq!((cadence.gap_p50_ms, cadence.gap_p95_ms), (Some(50.0), Some(185.0)));
        assert_eq!((cadence.updates, cadence.stalls), (4, 0));
    }

    #[test]
    fn a_fast_model_cannot_hide_its_stalls_and_one_burst_has_no_fluidity() {
        let fluidity =
            |points: &[(f64, u32)]| cadence(Series { points, tool_waits: &[] }, 0.25).unwrap().fluidity;
        let stalling_for = |ms: f64| -> Vec<_> {
            (0..200)
                .map(|index| (f64::from(index) * 10.0 + f64::from(index / 50) * ms, index * 4 + 4))
                .collect()
        };
        assert_eq!(fluidity(&stalling_for(400.0)), Some(1.0));
        assert_eq!(fluidity(&stalling_for(600.0)), Some(0.956));
        assert_eq!(fluidity(&stalling_for(1000.0)), Some(0.856));
        assert_eq!(fluidity(&[(900.0, 800)]), None);
        assert_eq!(fluidity(&[(900.0, 400), (916.0, 800)]), None);
    }

    #[test]
    fn a_wait_for_tools_is_no_stall_however_late_the_screen_shows_it() {
        let points = [(900.0, 4), (920.0, 8), (2940.0, 12), (3640.0, 16)];
        let tool_waits = [ToolWait { after_chars: 8, ms: 2000.0 }];
        let cadence = cadence(Series { points: &points, tool_waits: &tool_waits }, 0.25).unwrap();
        assert_eq!((cadence.stalls, cadence.stall_ms), (1, 700.0));
    }
}
