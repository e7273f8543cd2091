//! The source itself sends its text in large pieces.

use crate::diagnosis::evidence::{Burst, Evidence, STALL_MS, median, sum};
use crate::diagnosis::path::Verdict;
use crate::diagnosis::{NOTICEABLE_MS, inferred, whole};
use crate::record::{Basis, Finding, Place};

/// About five tokens: the reader sees phrases appear, where words would flow.
const COARSE_CHARS: f64 = 20.0;
/// An event this large holds the whole state again, and is sent on a timer rather than for each token.
const STATE_BYTES: f64 = 4000.0;
/// A shorter answer in one piece is just a short answer.
const LONE_PIECE_CHARS: f64 = 240.0;

const ADVICE: &str = "No proxy setting helps. Have the provider or backend send smaller pieces, as they are made \
                      (a content filter or a batching step gathers them), or reveal each piece gradually in the page.";

pub fn find(evidence: &Evidence, verdict: &Verdict) -> Option<Finding> {
    let output = evidence.output();
    let later = output.get(1..)?;
    let in_lumps = matches!(verdict, Verdict::WrittenInLumps);
    let one_a_burst = !evidence.framed || evidence.share(&|burst| burst.deltas < 2.0) >= 0.5;
    // In an unknown format a read may hold many events, or be a poll's reply.
    let is_known = evidence.framed || !evidence.clues.opaque_reads;
    if !is_known
        || !evidence.trace.streamed
        || matches!(verdict, Verdict::Buffered(_))
        || !(in_lumps || one_a_burst)
    {
        return None;
    }

    let with_text = |burst: &Burst| burst.answer_chars > 0.0;
    let chars = median(output, &|burst| with_text(burst).then_some(burst.answer_chars));
    let gap = median(later, &|burst| with_text(burst).then_some(burst.idle));
    let bytes = evidence.event_bytes();
    let is_state = evidence.framed && bytes >= STATE_BYTES;
    let least_chars = if is_state { COARSE_CHARS / 2.0 } else { COARSE_CHARS };
    let (cost, mut seen) = if later.len() >= 2 && chars >= least_chars && gap >= NOTICEABLE_MS {
        (
            Some(gap),
            format!("The text came about {} characters at a time, every {} ms.", whole(chars), whole(gap)),
        )
    } else if later.is_empty() && chars >= LONE_PIECE_CHARS && evidence.framed && is_late(evidence) {
        (None, format!("All {} characters came in one piece.", whole(chars)))
    } else {
        return None;
    };

    seen += match (in_lumps, evidence.framed) {
        (true, _) => " The server's timestamps show that the backend wrote it so.",
        (false, true) => " Each piece was a single delta.",
        (false, false) => {
            " Plain text has no events to count, so it could also be a proxy that gathers writes."
        }
    };
    if is_state {
        seen +=
            &format!(" Each event had about {} bytes, as if it held the whole state again.", whole(bytes));
    }
    let advice = if evidence.framed {
        ADVICE
    } else {
        "Send the text as server-sent events to tell a buffer from the source. If it is the source, have it \
         write smaller pieces; if not, turn off the proxy's buffering or its flush timer."
    };
    let finding = inferred("coarse-deltas", Place::Source, cost, seen, advice);
    Some(if in_lumps { Finding { basis: Basis::Measured, ..finding } } else { finding })
}

/// A cached reply comes in one piece too, but at once.
fn is_late(evidence: &Evidence) -> bool {
    sum(&evidence.bursts, &|burst| burst.idle) > STALL_MS
}
