use crate::page::*;
use streamgauge::GaugeRecord;
use streamgauge::capture::Event;

const SERVER_CLOCK: f64 = 1_700_000_000_000.0;

/// The server writes a text every 50 ms, and a buffer lets them all go as the last is written, 420 ms in.
fn buffered(mut page: Page, texts: [&str; 5], stamp: impl Fn(f64) -> String) -> GaugeRecord {
    let event = |(index, text): (usize, &&str)| stamp(index as f64 * 50.0) + &sse(delta(text));
    let id = page.open(post("/chat", ASK));
    page.wait(380.0);
    page.chunk(id, &(texts.iter().enumerate().map(event).collect::<String>() + &sse(finish())));
    page.on(id, Event::Closed);
    page.end().remove(0)
}

fn in_milliseconds(ms: f64) -> String {
    format!(": t={}\n", SERVER_CLOCK + ms)
}

#[test]
fn the_timeline_has_when_each_text_was_sent_though_all_arrived_at_once() {
    let record = buffered(Page::new(), ["A ", "tide ", "", "rises", "."], in_milliseconds);
    assert_eq!(record.timeline.arrival, [(420.0, 13)]);
    assert_eq!(record.timeline.sent.unwrap(), [(220.0, 2), (270.0, 7), (370.0, 12), (420.0, 13)]);
}

#[test]
fn inline_reasoning_and_leading_space_are_not_sent_as_the_answer() {
    let record = buffered(Page::new(), ["<think>", "Hm", "</think>\n\n", "High", " tide"], in_milliseconds);
    assert_eq!(record.timeline.sent.unwrap(), [(370.0, 4), (420.0, 9)]);
}

#[test]
fn nothing_is_said_of_sending_without_usable_timestamps_or_a_timeline() {
    let texts = ["A ", "tide ", "now ", "rises", "."];
    let without_timeline = Page::with(|config| config.settings.timeline = false);
    for record in [
        buffered(Page::new(), texts, |_| String::new()),
        buffered(Page::new(), texts, |ms| format!(": t={}\n", ms * 1000.0)),
        buffered(without_timeline, texts, in_milliseconds),
    ] {
        assert!(!serde_json::to_string(&record.timeline).unwrap().contains("sent"));
    }
}
