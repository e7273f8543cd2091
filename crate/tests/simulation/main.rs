//! Judges simulated streams whose truth is known, and prints the confusion table (`-- --nocapture`).
//!
//! `SEED` names another first seed. Work on a threshold only with `SEED=0`, which lists the streams judged wrongly.

mod buffer;
mod dice;
#[cfg(feature = "report")]
mod endpoints;
mod network;
mod page;
mod source;
mod stream;
mod table;

use stream::Stream;
use streamgauge::diagnosis::diagnose;
use streamgauge::trace::Read;
use table::{Case, Table};

const STREAMS: u64 = 50_000;
/// Those below it are for tuning.
const FIRST_REPORTED_SEED: u64 = 1_000_000;

fn first_seed() -> u64 {
    std::env::var("SEED").map_or(FIRST_REPORTED_SEED, |seed| seed.parse().expect("SEED is a whole number"))
}

fn is_tuning() -> bool {
    first_seed() < FIRST_REPORTED_SEED
}

#[test]
fn buffers_are_found_and_unbuffered_streams_are_not_blamed() {
    let first = first_seed();
    let tuning = is_tuning();
    let judge = |seed| {
        let stream = Stream::simulate(seed);
        let case = Case::new(&stream, &diagnose(&stream.trace));
        if tuning && case.is_wrong() {
            let (kind, buffer, trace) = (stream.kind, stream.buffer, &stream.trace);
            let spell = |read: &Read| {
                format!(
                    "{:.1}:{}/{}{}",
                    read.at,
                    read.bytes,
                    read.deltas,
                    if read.mid_event { "~" } else { "" }
                )
            };
            let reads: Vec<_> = trace.reads.iter().take(60).map(spell).collect();
            let blocks = trace.page.busy.iter().chain(&trace.page.long_frames);
            let blocks = blocks.filter(|block| block.to >= trace.reads[0].at - 1.0).take(6);
            let blocks: Vec<_> = blocks.map(|block| format!("{:.0}-{:.0}", block.from, block.to)).collect();
            println!(
                "{seed} {kind} as {}: {buffer:?}, {:.0} ms, {}, {} events, busy [{}], {} stamps, {} reads: {}",
                case.verdict,
                stream.cost_ms,
                trace.transport,
                stream.events,
                blocks.join(" "),
                trace.stamps.len(),
                trace.reads.len(),
                reads.join(" ")
            );
        }
        case
    };
    let table = Table((first..first + STREAMS).map(judge).collect());
    println!("Seeds {first} to {}\n\n{table}", first + STREAMS - 1);

    assert!(table.share(Case::is_costly, Case::is_called_buffered) >= 0.85);
    assert!(table.share(Case::is_costly, |case| case.verdict == "smooth") <= 0.03);
    assert!(table.share(Case::is_unbuffered, |case| case.blames_path) <= 0.005);
    assert!(table.share(Case::is_unbuffered, |case| case.verdict == "unknown") <= 0.15);
    assert!(table.count(Case::is_plain_to_see) >= 1000);
    assert!(table.share(Case::is_plain_to_see, Case::is_called_buffered) >= 0.95);
    assert!(table.share(Case::is_plain_to_see, Case::has_right_kind) >= 0.90);
    assert!(table.share(|case| case.is_unbuffered() && case.busy, |case| case.blames_path) <= 0.01);
}
