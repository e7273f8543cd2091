//! Many events a burst, in no pattern that names a cause.

use super::{advice, timer_flush};
use crate::diagnosis::evidence::{Burst, Evidence, largest};
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Finding, Place, Transport};

/// A lost packet also ends in a lump, a round trip or so later. That is the network, and no buffer.
const MIN_HOLD_MS: f64 = 220.0;
/// Lost packets gather a part of a stream; a buffer gathers nearly all of it.
const MIN_SHARE: f64 = 0.7;
/// One hold is enough when it is longer than two retransmissions take.
const LONE_HOLD_MS: f64 = 2000.0;

/// Speculative decoding writes fewer than this in one step.
const MANY_DELTAS: f64 = 6.0;
/// By EventSource, a few sudden runs after silences are more likely a fast model that paused; more are lumps.
const MIN_SUDDEN_RUNS: usize = 4;

/// With stamps, this many late arrivals, and this share of all, are more than lost packets make.
const MIN_LATE_BURSTS: usize = 4;
const MIN_LATE_SHARE: f64 = 0.5;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    // The silence before the first output is the model's start as well.
    let (first, later) = evidence.output().split_first().filter(|_| evidence.framed)?;
    let is_sudden = |burst: &Burst| burst.deltas >= MANY_DELTAS && burst.is_through_handlers();
    let recurs =
        evidence.is_by_event() && later.iter().filter(|burst| is_sudden(burst)).count() >= MIN_SUDDEN_RUNS;
    let is_held = |burst: &Burst| burst.is_bunched() && !burst.is_masked() && (burst.is_dense() || recurs);
    let hold = |burst: &Burst| if is_held(burst) { burst.hold() } else { 0.0 };
    let longest = largest(later, &hold);
    let lumps =
        evidence.output().iter().filter(|burst| is_held(burst) && burst.wait >= NOTICEABLE_MS).count();

    // Quick lumps count where they are plainly flushes. XHR makes such lumps of any fast stream.
    let is_flush =
        |burst: &Burst| burst.is_backlog() && !burst.cut && evidence.trace.transport != Transport::Xhr;
    let share = evidence.share(&|burst| is_held(burst) && (burst.wait >= NOTICEABLE_MS || is_flush(burst)));
    let most_deltas = largest(evidence.output(), &|burst| if is_held(burst) { burst.deltas } else { 0.0 });
    // A model that is fast enough to write in steps does not wait that long for each.
    let throughout =
        (most_deltas >= MANY_DELTAS || lumps >= 3 || (lumps == 2 && later.len() == 1 && is_held(first)))
            && share >= MIN_SHARE
            && longest >= MIN_HOLD_MS
            && lumps >= if is_held(first) { 2 } else { 3 };
    let lone = match &evidence.stamps {
        Some(stamps) => stamps.longest(),
        None => {
            largest(later, &|burst| if evidence.caught_up(burst, burst.wait) { hold(burst) } else { 0.0 })
        }
    };
    // Stamps need no second lump: a lost packet does not hold most of a stream from its very start.
    let proved = first.is_proved_held
        && lone >= MIN_HOLD_MS
        && evidence.share(&|burst| burst.is_proved_held && burst.is_bunched()) >= MIN_SHARE;
    // A slow source's deltas can each be held alone, which makes no lump.
    let late = later.iter().filter(|burst| burst.is_proved_held && burst.idle >= MIN_HOLD_MS).count();
    let one_by_one = late >= MIN_LATE_BURSTS && late as f64 >= later.len() as f64 * MIN_LATE_SHARE;
    let in_lumps = throughout || proved || lone >= LONE_HOLD_MS;
    if !in_lumps && !one_by_one {
        return None;
    }

    let seen = if in_lumps {
        format!(
            "{}% of the deltas came in bursts of up to {}, with no steady size or period.",
            whole(share * 100.0),
            whole(most_deltas),
        )
    } else {
        format!("{late} of {} pieces came late, each by a different amount.", later.len() + 1)
    };
    let place = match evidence.stamps {
        Some(_) => "They were delayed after the backend sent them: by a proxy, or by a poor connection.",
        None => {
            "The cause is unknown: a proxy, a poor connection and a provider's content filter all do this. \
             Write `: t=<milliseconds>` before each event to tell which side of the backend it is."
        }
    };
    let cures = if evidence.trace.transport == Transport::WebSocket {
        String::new()
    } else {
        let haproxy = if longest < timer_flush::CORK_MS.end { advice::HAPROXY } else { "" };
        haproxy.to_owned() + &advice::for_buffer(evidence)
    };
    Some(inferred("bursty", Place::Path, Some(longest.max(lone)), seen, &format!("{place}{cures}")))
}
