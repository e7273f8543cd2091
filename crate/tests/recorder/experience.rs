//! What the page does to the reader after the first word.

use crate::page::*;
use crate::screen::{Area, Key};
use streamgauge::capture::{ConnectionId, Event, Gesture, Input, LongFrame, Position, Sign};
use streamgauge::record::{Responsiveness, Stability};
use streamgauge::trace::Span;
use streamgauge::{GaugeRecord, Outcome};

const ANSWER: &str = "The tide comes in twice a day, and goes out twice as well.";

/// An answer that has shown its first words.
fn streaming() -> (Page, ConnectionId) {
    let mut page = Page::new();
    let id = page.open(post("/chat", ASK));
    ANSWER.split_inclusive(' ').for_each(|word| page.chunk(id, &sse(delta(word))));
    (page, id)
}

fn ended(mut page: Page, id: ConnectionId) -> GaugeRecord {
    page.chunk(id, &sse(delta(" Truly.")));
    page.chunk(id, &sse(finish()));
    page.on(id, Event::Closed);
    page.end().remove(0)
}

/// The whole answer has arrived, and the page has shown this much of it.
fn received(text: &str, shown: &str) -> (Page, Key) {
    let mut page = Page::new();
    page.shows_answers = false;
    page.fetch(post("/chat", ASK), 200, EVENTS, &[&sse(delta(text)), &sse(finish())]);
    let key = page.add("reply", Area::Conversation, shown);
    (page, key)
}

fn has(record: &GaugeRecord, kind: &str) -> bool {
    record.findings.iter().any(|finding| finding.kind == kind)
}

fn block(page: &mut Page, ms: f64) {
    let start = page.now;
    page.now += ms;
    page.give(Input::Busy(Span { from: start, to: page.now }));
    page.give(Input::LongFrame(LongFrame { start, duration: ms, scripts: Vec::new() }));
}

#[test]
fn what_the_reader_did_not_try_is_null() {
    let (page, id) = streaming();
    let record = ended(page, id);
    let calm =
        Responsiveness { frozen_ms: Some(0.0), longest_frame_ms: Some(1.0), ..Responsiveness::default() };
    assert_eq!(record.responsiveness, Some(calm));
    assert_eq!(record.stability, Some(Stability { scroll_pulls: None, markup_ms: Some(0.0) }));
}

#[test]
fn what_the_browser_cannot_tell_is_null() {
    let mut page = Page::with(|config| config.browser = Default::default());
    let id = page.open(post("/chat", ASK));
    page.give(Input::Gesture(Gesture::Key));
    assert_eq!(ended(page, id).responsiveness, Some(Responsiveness::default()));
}

#[test]
fn freezes_add_up_and_the_slowest_key_counts() {
    let (mut page, id) = streaming();
    page.give(Input::Gesture(Gesture::Key));
    page.give(Input::Interaction(Span { from: page.now, to: page.now + 320.0 }));
    block(&mut page, 300.0);
    block(&mut page, 120.0);
    let record = ended(page, id);
    let Responsiveness { frozen_ms, longest_frame_ms, input_latency_ms, .. } =
        record.responsiveness.clone().unwrap();
    assert_eq!([frozen_ms, longest_frame_ms, input_latency_ms], [320.0, 300.0, 320.0].map(Some));
    assert!(has(&record, "slow-input"));
}

#[test]
fn text_that_shows_after_a_long_task_is_waited_for() {
    let (mut page, key) = received(ANSWER, &ANSWER[..25]);
    block(&mut page, 3000.0);
    page.set(key, ANSWER);
    let record = &page.end()[0];
    assert_eq!(record.last_visible_ms, Some(3060.0 + PAINT_MS));
    assert!(has(record, "main-thread-blocked") && !has(record, "not-all-shown"));
}

#[test]
fn stop_aborts_an_answer_that_is_still_being_typed() {
    for (steps_after_stop, is_slow) in [(1, false), (8, true)] {
        let (mut page, key) = received(ANSWER, &ANSWER[..25]);
        page.give(Input::Sign(Sign::Stopped));
        for step in 1..=steps_after_stop {
            page.wait(100.0);
            page.set(key, &ANSWER[..25 + 2 * step]);
        }
        let record = &page.end()[0];
        let stop_ms = record.responsiveness.as_ref().unwrap().stop_ms;
        assert_eq!(
            (&record.outcome, stop_ms),
            (&Outcome::Aborted, Some(100.0 * steps_after_stop as f64 + PAINT_MS))
        );
        assert_eq!((has(record, "slow-stop"), has(record, "not-all-shown")), (is_slow, false));
    }
}

#[test]
fn only_a_scroll_to_the_end_that_the_reader_did_not_make_is_a_pull() {
    let gesture = Input::Gesture;
    let at = |top, to_end| Input::Scrolled(Position { top, to_end });
    let away = [at(900.0, 0.0), gesture(Gesture::ScrollUp), at(600.0, 300.0)];
    for (then, pulls) in [
        (vec![], 0),
        (vec![at(940.0, 0.0)], 1),
        (vec![gesture(Gesture::ScrollDown), at(940.0, 0.0), at(960.0, 0.0)], 0),
        (vec![gesture(Gesture::Press), at(940.0, 0.0)], 0),
        // The page pulls back before the scroll away is ever reported.
        (vec![at(940.0, 0.0), gesture(Gesture::ScrollUp), at(960.0, 0.0)], 2),
    ] {
        let (mut page, id) = streaming();
        for input in away.iter().chain(&then) {
            page.wait(50.0);
            page.give(input.clone());
        }
        let record = ended(page, id);
        assert_eq!(
            (record.stability.as_ref().unwrap().scroll_pulls, has(&record, "scroll-pulled")),
            (Some(pulls), pulls > 0)
        );
    }
}

#[test]
fn a_table_that_is_mostly_syntax_flashes_until_it_is_rendered() {
    let rows = (0..150).map(|row| format!("| tide {row} | 2 | 7 | up |\n"));
    let table = format!("The tides:\n{}", String::from_iter(rows));
    let (mut page, key) = received(&table, &table);
    page.now += 20.0;
    page.set(key, &table.replace(['|', ' '], ""));
    assert_eq!(page.end()[0].stability.as_ref().unwrap().markup_ms, Some(20.0));
}

#[test]
fn markdown_counts_as_a_flash_only_if_it_is_rendered_away() {
    const TEXT: &str = "The tide comes in **twice a day** and goes out again.";
    for (last, flash_ms) in [(TEXT.replace("**", ""), 600.0), (TEXT.into(), 0.0), (String::new(), 0.0)] {
        let (mut page, key) = received(TEXT, &TEXT[..25]);
        page.wait(600.0);
        page.set(key, &last);
        let record = &page.end()[0];
        assert_eq!(
            (record.stability.as_ref().unwrap().markup_ms, has(record, "markup-flash")),
            (Some(flash_ms), flash_ms > 0.0)
        );
    }
}
