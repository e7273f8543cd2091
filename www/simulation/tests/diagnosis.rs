//! The demo's buffers, as streamgauge judges them from the bytes. tests/site/buffers.test.js does this in a browser.

use streamgauge::measurement::{Context, Measurement, Request, Settings as Options, Stop};
use streamgauge::record::{Delivery, Place};
use streamgauge::trace::Span;
use streamgauge_simulation::{Buffer, Holding, Reply, Settings, reply, timestamp};

/// The busy page blocks for 350 ms of every 400.
fn blocks(phase: f64) -> Vec<Span> {
    (0..100)
        .map(|index| phase + f64::from(index) * 400.0)
        .map(|from| Span { from, to: from + 350.0 })
        .collect()
}

/// What the page reads and when, and when the response ends.
fn reads(settings: &Settings, busy: &[Span]) -> (Vec<(f64, Vec<u8>)>, f64) {
    let Reply::Stream { events, end_ms } = reply(settings, "") else { unreachable!() };
    let writes = events.into_iter().map(|event| (event.at_ms, timestamp(event.at_ms) + &event.text));
    let taken =
        |at: f64| busy.iter().find(|span| (span.from..span.to).contains(&at)).map_or(at, |span| span.to);
    let passes = Holding::new(settings.buffer, settings.seed).replay(writes, end_ms);
    let read = |together: &[(f64, Vec<u8>)]| {
        (taken(together[0].0), together.iter().flat_map(|pass| pass.1.clone()).collect())
    };
    (passes.chunk_by(|a, b| taken(a.0) == taken(b.0)).map(read).collect(), taken(end_ms))
}

/// The buffer let the start go before the page had been free for 50 ms, so it left no trace.
fn is_hidden(settings: &Settings, busy: &[Span]) -> bool {
    let (from, to) = (settings.delay_ms, reads(settings, &[]).0[0].0);
    to - from - busy.iter().map(|span| span.overlap(from, to)).sum::<f64>() < 50.0
}

/// The few random gaps of a short answer are sometimes equal.
fn has_a_period(settings: &Settings) -> bool {
    let reads = reads(settings, &[]).0;
    let gaps: Vec<f64> = reads[..reads.len() - 1].windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    gaps.iter().all(|gap| (gap / gaps[0] - 1.0).abs() < 0.1)
}

/// The kind of buffer that was named, or else the delivery.
fn judged(settings: &Settings, busy: Vec<Span>) -> String {
    let (reads, end_ms) = reads(settings, &busy);
    let mut measurement = Measurement::new(Request { posted: true, ..Request::default() }, None);
    measurement.headers(5.0, 200, &|name| (name == "content-type").then(|| "text/event-stream".into()));
    for (at, bytes) in reads {
        measurement.read(at, &bytes);
    }
    measurement.stop(end_ms, Stop::Closed);
    let mut context = Context::default();
    context.page.busy = busy;
    let record = measurement.record(&Options::default(), &context).0;
    let named = record.findings.iter().find(|finding| finding.place == Place::Path);
    assert_eq!(named.is_some(), record.delivery == Delivery::Buffered);
    named.map_or(record.delivery.to_string(), |finding| finding.kind.clone())
}

#[test]
fn each_buffer_is_named_or_on_a_busy_page_left_unknown() {
    let mut wrong = Vec::new();
    for (buffer, seed) in Buffer::ALL.into_iter().flat_map(|buffer| (1..=40).map(move |seed| (buffer, seed)))
    {
        let right = if buffer == Buffer::Direct { "smooth" } else { buffer.name() };
        for (rate, tokens) in [(20.0, 100), (40.0, 0)] {
            let settings = Settings { buffer, seed, rate, tokens, ..Settings::default() };
            let busy = blocks(f64::from(seed) * 9.7);
            let (when_idle, when_busy) = (judged(&settings, Vec::new()), judged(&settings, busy.clone()));
            let is_true_when_busy = match when_busy.as_str() {
                "unknown" => true,
                // It says that the path held the text, and not how.
                "bursty" => buffer != Buffer::Direct,
                "smooth" => is_hidden(&settings, &busy),
                kind => kind == right,
            };
            let is_true_when_idle =
                when_idle == right || when_idle == "timer-flush" && has_a_period(&settings);
            if !(is_true_when_idle && is_true_when_busy) {
                wrong.push(format!("{}: {when_idle}, and {when_busy} on a busy page", settings.to_query()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
