//! The browser had the bytes, and another script held them: Resource Timing is ahead of the reads.

use crate::diagnosis::evidence::Evidence;
use crate::diagnosis::path::advice;
use crate::diagnosis::{HELD_IN_PAGE, NOTICEABLE_MS, measured, whole};
use crate::record::{Finding, Place, Transport};

/// Longer than a free main thread takes over a response, even on a slow device.
const MIN_HOLD_MS: f64 = 300.0;
/// Safari gives a response only with its first bytes, so a late one proves a hold only if more had piled up.
const MIN_WAITING_DELTAS: f64 = 8.0;
/// A browser sniffs a type from no more than this, and a write.
const SNIFFED_BYTES: f64 = 1500.0;

pub fn find(evidence: &Evidence) -> Option<Finding> {
    let (trace, clues) = (evidence.trace, evidence.clues);
    if trace.transport != Transport::Fetch || !trace.streamed || trace.page.overflowed || clues.opaque_reads {
        return None;
    }
    let (first, last) = (evidence.output().first()?, evidence.output().last()?);
    let late = |browser: Option<f64>, page: f64| {
        let browser = browser?;
        let ms = page - browser - evidence.busy.within(browser, page);
        (ms >= MIN_HOLD_MS).then_some((browser, page, ms))
    };
    let headers_at = trace.headers_at?;
    // A clone hands its chunks over one by one, so a frame can part what was all waiting.
    let had_all = clues.response_end_at.is_some_and(|end| end <= first.at);
    let waiting = if had_all { evidence.deltas } else { first.deltas };
    let was_waiting = waiting >= MIN_WAITING_DELTAS && first.at - headers_at - first.blocked < NOTICEABLE_MS;
    let may_be_sniffed = advice::may_be_sniffed(trace) && first.bytes <= SNIFFED_BYTES;
    // A sniffed start that flows afterwards is `held-start`.
    let head = late(clues.response_start_at, headers_at)
        .filter(|_| was_waiting && (had_all || !may_be_sniffed || last.at == first.at));
    let (part, (browser, page, ms)) = match head {
        Some(head) => ("start", head),
        None => ("end", late(clues.response_end_at, last.end)?),
    };

    let seen = format!(
        "The browser had the response's {part} at {} ms, and the app got it at {} ms.",
        whole(browser),
        whole(page)
    );
    let mut advice =
        "Look for a script that wraps fetch, such as a logger, session replay or an extension, and \
                      awaits `response.clone().text()`. Have it return the response at once, or skip streams."
            .to_owned();
    if may_be_sniffed {
        advice += advice::NOSNIFF;
    }
    Some(measured(HELD_IN_PAGE, Place::Page, Some(ms), seen, &advice))
}
