//! Judges simulated streams whose truth is known, and prints the confusion table (`-- --nocapture`).
//!
//! To work on a threshold, set `TUNING=1`: that takes other seeds, and lists the streams judged wrongly.

mod buffer;
mod dice;
mod network;
mod page;
mod source;
mod stream;
mod table;

use stream::Stream;
use streamgauge::diagnosis::diagnose;
use table::{Case, Table};

const STREAMS: u64 = 50_000;
const FIRST_TUNING_SEED: u64 = 0;
const FIRST_REPORTED_SEED: u64 = 1_000_000;

#[test]
fn buffers_are_found_and_unbuffered_streams_are_not_blamed() {
    let tuning = std::env::var_os("TUNING").is_some();
    let first = if tuning { FIRST_TUNING_SEED } else { FIRST_REPORTED_SEED };
    let judge = |seed| {
        let stream = Stream::simulate(seed);
        let case = Case::new(&stream, &diagnose(&stream.trace));
        if tuning && case.is_wrong() {
            let (kind, buffer, trace) = (stream.kind, stream.buffer, &stream.trace);
            let reads: Vec<_> =
                trace.reads.iter().map(|r| format!("{:.0}:{}/{}", r.at, r.bytes, r.deltas)).collect();
            println!(
                "{seed} {kind} as {}: {buffer:?}, {:.0} ms, {}, busy {}, {} stamps, {} reads: {}",
                case.verdict,
                stream.cost_ms,
                trace.transport,
                stream.busy,
                trace.stamps.len(),
                reads.len(),
                reads[..reads.len().min(60)].join(" ")
            );
        }
        case
    };
    let table = Table((first..first + STREAMS).map(judge).collect());
    println!("Seeds {first} to {}\n\n{table}", first + STREAMS - 1);

    assert!(table.count(Case::is_plain_to_see) >= 1000);
    assert!(table.share(Case::is_plain_to_see, Case::is_called_buffered) >= 0.95);
    assert!(table.share(Case::is_plain_to_see, Case::has_right_kind) >= 0.90);
    assert!(table.share(Case::is_unbuffered, |case| case.blames_path) <= 0.01);
    assert!(table.share(|case| case.is_unbuffered() && case.busy, |case| case.blames_path) <= 0.01);
}
