use super::{STALL_MS, tenth};
use crate::record::Point;

const SLOTS: usize = 200;
const STALLS_KEPT: usize = 50;
/// One point a slot, both ends of each stall, and the two ends of the answer.
const LONGEST: usize = SLOTS + 2 * STALLS_KEPT + 2;

/// At most 302 of the points. Time is cut into slots and the last point of each is kept, so bursts keep their shape.
pub fn thin(points: &[Point]) -> Vec<Point> {
    let rounded = |point: &Point| (tenth(point.0), point.1);
    if points.len() <= LONGEST {
        return points.iter().map(rounded).collect();
    }
    let last = points.len() - 1;
    let slot_ms = (points[last].0 - points[0].0) / SLOTS as f64;
    let slot = |index: usize| ((points[index].0 - points[0].0) / slot_ms) as usize;
    let mut keep: Vec<bool> =
        (0..=last).map(|index| index == 0 || index == last || slot(index) != slot(index + 1)).collect();

    let gaps = (0..last).map(|index| (points[index + 1].0 - points[index].0, index));
    let mut stalls: Vec<_> = gaps.filter(|gap| gap.0 > STALL_MS).collect();
    stalls.sort_by(|a, b| a.0.total_cmp(&b.0));
    for &(_, index) in stalls.iter().rev().take(STALLS_KEPT) {
        keep[index..][..2].fill(true);
    }
    points.iter().zip(keep).filter(|&(_, kept)| kept).map(|(point, _)| rounded(point)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_ends_and_the_stalls_of_any_timeline() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut at = 0.0;
            let point = |chars| {
                at +=
                    f64::from(if random.u32(..400) == 0 { random.u32(501..3000) } else { random.u32(..40) });
                (at, chars)
            };
            let points: Vec<Point> = (1..seed as u32 * 200 + 2).map(point).collect();
            let thinned = thin(&points);
            assert!(thinned.len() <= LONGEST);
            assert_eq!((thinned.first(), thinned.last()), (points.first(), points.last()));
            for stall in points.windows(2).filter(|pair| pair[1].0 - pair[0].0 > STALL_MS) {
                assert!(thinned.windows(2).any(|pair| pair == stall), "seed {seed}");
            }
        }
    }
}
