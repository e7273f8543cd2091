//! Many events a burst, in no pattern that names a cause.

use super::advice::{self, APACHE, NGINX};
use crate::diagnosis::evidence::{Burst, Evidence, largest};
use crate::diagnosis::{inferred, whole};
use crate::record::{Finding, Place};

/// A lost packet also ends in a lump, a round trip or so later. That is the network, and no buffer.
const MIN_HOLD_MS: f64 = 220.0;
/// Lost packets gather a part of a stream; a buffer gathers nearly all of it.
const MIN_SHARE: f64 = 0.75;
/// One hold is enough when it is longer than two retransmissions take.
const LONE_HOLD_MS: f64 = 1500.0;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // The silence before the first output is the model's start as well.
    let (first, later) = evidence.output().split_first().filter(|_| evidence.framed)?;
    let is_held = |burst: &Burst| burst.is_bunched() && burst.is_dense() && !burst.is_masked();
    let hold = |burst: &Burst| if is_held(burst) { burst.hold() } else { 0.0 };
    let longest = largest(later, &hold);
    let lumps = evidence.output().iter().filter(|burst| is_held(burst) && burst.is_lump()).count();

    let share = evidence.share(&is_held);
    let throughout =
        share >= MIN_SHARE && longest >= MIN_HOLD_MS && lumps >= if is_held(first) { 2 } else { 3 };
    let lone = match &evidence.stamps {
        Some(stamps) => stamps.longest(),
        None => {
            largest(later, &|burst| if evidence.caught_up(burst, burst.wait) { hold(burst) } else { 0.0 })
        }
    };
    if !throughout && lone < LONE_HOLD_MS {
        return None;
    }

    let seen = format!(
        "{}% of the deltas came in lumps, the largest of {}, with no steady size or period.",
        whole(share * 100.0),
        whole(largest(evidence.output(), &|burst| if is_held(burst) { burst.deltas } else { 0.0 })),
    );
    let place = match evidence.stamps {
        Some(_) => "They were held after the backend stamped them: by a proxy, or by a poor connection.",
        None => {
            "The place is unknown: a proxy, a poor connection and a provider's content filter all do this. \
             Write `: t=<milliseconds>` before each event to tell which side of the backend it is."
        }
    };
    let advice = format!("{place} {}", advice::choose(evidence.trace, &[NGINX, APACHE]));
    Some(inferred(
        "bursty",
        Place::Path,
        Some(longest.max(lone)),
        seen,
        &advice::or_compression(evidence.trace, advice),
    ))
}
