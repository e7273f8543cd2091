//! The verdict on an endpoint's path, from all its records.

use crate::{requests, summary_document};
use streamgauge::record::{Delivery, GaugeRecord, Outcome};
use streamgauge::report::{BufferedFor, Detail, Options, PathVerdict, html, summarize};

/// So many buffered, then so many smooth, then so many unknown.
fn judged([buffered, smooth, unknown]: [u32; 3]) -> Vec<GaugeRecord> {
    requests(buffered + smooth + unknown, |index, record| {
        record.delivery = match index {
            _ if index < buffered => Delivery::Buffered,
            _ if index < buffered + smooth => Delivery::Smooth,
            _ => Delivery::Unknown,
        };
    })
}

fn verdicts(records: &[GaugeRecord]) -> Vec<BufferedFor> {
    let groups = summarize(records, &Options::default()).unwrap();
    PathVerdict::of_groups(&groups).iter().map(|path| path.buffered_for).collect()
}

#[test]
fn every_reader_is_told_from_a_few_and_a_few_from_chance() {
    for (counts, expected) in [
        ([20, 0, 0], BufferedFor::EveryReader),
        ([5, 1, 14], BufferedFor::EveryReader),
        ([4, 16, 0], BufferedFor::SomeReaders),
        ([3, 17, 0], BufferedFor::Unknown),
        ([10, 90, 0], BufferedFor::SomeReaders),
        ([1, 19, 0], BufferedFor::Nobody),
        ([5, 995, 0], BufferedFor::Nobody),
        ([1, 3, 1], BufferedFor::Unknown),
        ([1, 0, 0], BufferedFor::Unknown),
        ([0, 0, 20], BufferedFor::Unknown),
    ] {
        assert_eq!(verdicts(&judged(counts)), [expected], "{counts:?}");
    }
}

#[test]
fn a_request_that_failed_before_any_text_says_nothing_of_the_path() {
    let refused = requests(1, |_, record| (record.outcome, record.answer_chars) = (Outcome::Error, 0));
    assert_eq!(verdicts(&refused), []);
}

#[test]
fn short_answers_prove_a_buffer_when_the_longer_ones_come_later() {
    let short = |count, ms_per_char: f64| {
        requests(count, |index, record| {
            (record.delivery, record.answer_chars) = (Delivery::Unknown, 5 + index * 7 % 30);
            let at = 300.0 + f64::from(index * 13 % 40) + f64::from(record.answer_chars) * ms_per_char;
            (record.first_token_ms, record.last_answer_ms) = (Some(at), Some(at));
        })
    };
    assert_eq!(verdicts(&short(20, 5.0)), [BufferedFor::EveryReader]);
    assert_eq!(verdicts(&short(3, 5.0)), [BufferedFor::Unknown]);
    // A very fast model's answers come at once too, but no later for being longer.
    assert_eq!(verdicts(&short(20, 0.0)), [BufferedFor::Unknown]);
}

#[test]
fn an_endpoint_is_judged_across_its_groups_and_printed_once() {
    let mut records = judged([4, 4, 0]);
    for (index, record) in records.iter_mut().enumerate() {
        record.model = Some(format!("model-{index}"));
        record.endpoint = if index < 4 { "/held<b>" } else { "/open" }.to_owned();
    }
    assert_eq!(verdicts(&records), [BufferedFor::EveryReader, BufferedFor::Nobody]);
    let page = html::of_records(&records, &Options::default(), "log").unwrap();
    for printed in [&summary_document(&records, &Options::default(), Detail::All).to_text(), &page] {
        assert_eq!(printed.matches("Buffered for every reader").count(), 1, "{printed}");
    }
    assert!(!page.contains("/held<b>"));
}

#[test]
fn replies_that_were_not_streamed_say_nothing_of_the_path() {
    assert_eq!(verdicts(&requests(20, |_, record| record.streamed = false)), []);
}
