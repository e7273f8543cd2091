//! One question and all that answers it: tools, retries, queued questions and side requests.

use crate::page::*;
use crate::screen::Area;
use serde_json::json;
use streamgauge::capture::{Action, ConnectionId, Event, Input, Request, ScreenState};
use streamgauge::record::Turn;
use streamgauge::trace::Span;
use streamgauge::{GaugeRecord, Outcome};

const QUESTION: &str = "When is high tide in Brest?";
const PREAMBLE: &str = "Let me check that. ";
const ANSWER: &str = "High tide is at noon today, and again just after midnight.";

fn asking(messages: &[&str]) -> Request {
    let messages: Vec<_> = messages.iter().map(|text| json!({"role": "user", "content": text})).collect();
    post("/chat", &json!({"model": "m", "stream": true, "messages": messages}).to_string())
}

/// Returns the moments at which the first word and the last showed.
fn say(page: &mut Page, id: ConnectionId, text: &str) -> Span {
    let from = page.now + 20.0 + PAINT_MS;
    text.split_inclusive(' ').for_each(|word| page.chunk(id, &sse(delta(word))));
    Span { from, to: page.now + PAINT_MS }
}

fn call_tool(page: &mut Page, id: ConnectionId) {
    let call = json!({"index": 0, "id": "c", "function": {"name": "tides", "arguments": "{}"}});
    page.chunk(id, &sse(json!({"choices": [{"index": 0, "delta": {"tool_calls": [call]}}]})));
}

fn close(page: &mut Page, id: ConnectionId) {
    page.chunk(id, &sse(finish()));
    page.on(id, Event::Closed);
}

fn answer(page: &mut Page, request: Request, text: &str) -> Span {
    let id = page.open(request);
    let shown = say(page, id, text);
    close(page, id);
    shown
}

fn tool_step(page: &mut Page, preamble: &str) -> Span {
    let id = page.open(asking(&[QUESTION]));
    let shown = say(page, id, preamble);
    call_tool(page, id);
    close(page, id);
    shown
}

/// With the moment of its Enter.
fn asked() -> (Page, f64) {
    let mut page = Page::new();
    page.ask(QUESTION);
    let enter = page.now;
    page.wait(30.0);
    (page, enter)
}

fn turn(record: &GaugeRecord) -> &Turn {
    record.turn.as_ref().unwrap()
}

fn kinds(record: &GaugeRecord) -> Vec<&str> {
    record.findings.iter().map(|finding| finding.kind.as_str()).collect()
}

#[test]
fn a_preamble_and_a_tool_on_the_server_give_both_waits_and_the_silence() {
    let (mut page, enter) = asked();
    let id = page.open(asking(&[QUESTION]));
    let preamble = say(&mut page, id, PREAMBLE);
    call_tool(&mut page, id);
    let clock = page.add("clock", Area::Conversation, "");
    for second in 1..=8 {
        page.wait(1000.0);
        page.set(clock, &format!("{second} s"));
    }
    let proper = say(&mut page, id, ANSWER);
    close(&mut page, id);
    let [record] = page.end().try_into().unwrap();
    let Turn { first_text_ms, answer_ms, done_ms, longest_silence_ms, .. } = *turn(&record);
    assert_eq!(
        [first_text_ms, answer_ms, done_ms],
        [preamble.from, proper.from, proper.to].map(|at| Some(at - enter))
    );
    assert_eq!((record.perceived_ms, longest_silence_ms), (first_text_ms, Some(proper.from - preamble.to)));
    assert_eq!(kinds(&record), ["silent-wait"]);
}

#[test]
fn a_status_line_is_progress_and_breaks_a_silence() {
    let (mut page, enter) = asked();
    page.wait(170.0);
    let status = page.add("status", Area::Conversation, "Thinking");
    tool_step(&mut page, PREAMBLE);
    for text in ["Reading the tables", "Comparing two harbours", "Working out the hour"] {
        page.wait(1500.0);
        page.set(status, text);
    }
    answer(&mut page, asking(&[QUESTION, "noon"]), ANSWER);
    let last = page.end().pop().unwrap();
    assert_eq!(turn(&last).first_progress_ms, Some(1200.0 + PAINT_MS - enter));
    assert!(turn(&last).longest_silence_ms.is_some_and(|silence| (1500.0..1600.0).contains(&silence)));
    assert!(kinds(&last).is_empty());
}

#[test]
fn a_tool_in_the_page_and_a_second_request_are_one_turn() {
    for (preamble, tool_ms) in [(PREAMBLE, 8000.0), ("", 4000.0), ("", 1000.0), (PREAMBLE, 0.0)] {
        let (mut page, enter) = asked();
        let first = tool_step(&mut page, preamble);
        page.wait(tool_ms);
        assert!(page.recorder.has_open_turn());
        // The reader goes back to the box meanwhile.
        page.give(Input::Action(Action::Elsewhere));
        let proper = answer(&mut page, asking(&[QUESTION, "noon"]), ANSWER);
        page.wait(100.0);
        assert!(!page.recorder.has_open_turn());
        let [one, two] = page.end().try_into().unwrap();
        assert_eq!((&turn(&one).id, turn(&one).step, turn(&two).step), (&turn(&two).id, 1, 2));
        let first_text = if preamble.is_empty() { proper.from } else { first.from } - enter;
        assert_eq!((turn(&one).answer_ms, turn(&two).answer_ms), (None, Some(proper.from - enter)));
        assert_eq!(turn(&two).first_text_ms, Some(first_text));
        assert_eq!(
            Vec::from_iter([&one, &two].into_iter().filter_map(|record| record.perceived_ms)),
            [first_text]
        );
        assert_eq!((one.input_delay_ms, two.input_delay_ms), (Some(30.0), None));
        assert_eq!(kinds(&two), if tool_ms == 8000.0 { vec!["silent-wait"] } else { vec![] });
    }
}

#[test]
fn a_back_off_is_part_of_the_wait_and_is_not_the_pages() {
    let (mut page, enter) = asked();
    for ending in [Event::Aborted, Event::Closed] {
        let id = page.send(asking(&[QUESTION]));
        page.on(id, Event::Head(429, vec![("retry-after".into(), "12".into())]));
        page.on(id, ending);
        page.wait(12_000.0);
    }
    let shown = answer(&mut page, asking(&[QUESTION]), ANSWER);
    let [one, _, last] = page.end().try_into().unwrap();
    assert_eq!((&one.outcome, one.perceived_ms, &turn(&one).id), (&Outcome::Error, None, &turn(&last).id));
    assert_eq!((turn(&last).step, last.perceived_ms), (3, Some(shown.from - enter)));
    assert_eq!((kinds(&last), last.findings[0].cost_ms), (vec!["retried"], Some(24_000.0)));
}

#[test]
fn the_readers_approval_of_a_tool_begins_a_new_turn() {
    let (mut page, _) = asked();
    tool_step(&mut page, PREAMBLE);
    page.wait(5000.0);
    page.give(Input::Action(Action::Control));
    let click = page.now;
    let shown = answer(&mut page, asking(&[QUESTION, "noon"]), ANSWER);
    let [_, second] = page.end().try_into().unwrap();
    assert_eq!((turn(&second).number, turn(&second).step), (2, 1));
    assert_eq!((second.perceived_ms, kinds(&second)), (Some(shown.from - click), vec![]));
}

#[test]
fn questions_typed_while_an_answer_streams_count_each_from_its_own_enter() {
    let questions = [QUESTION, "And when is low tide there?", "How high does the water get?"];
    let (mut page, enter) = asked();
    let mut enters = vec![enter];
    let id = page.open(asking(&questions[..1]));
    for question in &questions[1..] {
        say(&mut page, id, ANSWER);
        page.ask(question);
        enters.push(page.now);
        page.wait(900.0);
    }
    close(&mut page, id);
    let second = answer(&mut page, asking(&questions[..2]), "Low tide is at six in the evening.");
    let third = answer(&mut page, asking(&questions), "About seven metres on a spring tide.");
    let records = page.end();
    assert!(records.iter().all(|record| record.outcome == Outcome::Complete));
    let waits: Vec<_> = records[1..].iter().map(|record| record.perceived_ms).collect();
    assert_eq!(waits, [Some(second.from - enters[1]), Some(third.from - enters[2])]);
}

#[test]
fn a_request_that_is_cancelled_at_once_and_made_again_counts_for_nothing() {
    for cancels_first in [true, false] {
        let (mut page, enter) = asked();
        let cancelled = page.send(asking(&[QUESTION]));
        page.wait(2.0);
        if cancels_first {
            page.on(cancelled, Event::Aborted);
        }
        let id = page.send(asking(&[QUESTION]));
        page.on(cancelled, Event::Aborted);
        page.head(id, 200, EVENTS);
        let shown = say(&mut page, id, ANSWER);
        close(&mut page, id);
        let [record] = page.end().try_into().unwrap();
        assert_eq!(
            (record.concurrent, record.perceived_ms, turn(&record).step),
            (1, Some(shown.from - enter), 1)
        );
    }
}

#[test]
fn a_title_is_background_with_no_marking() {
    for (is_beside, is_shown) in [(true, true), (true, false), (false, true), (false, false)] {
        let (mut page, enter) = asked();
        let id = page.open(asking(&[QUESTION]));
        let stream_title = |page: &mut Page| {
            page.shows_answers = false;
            let (title, key) = (
                page.open(asking(&["Write a title for", QUESTION])),
                page.screen.add("title", Area::Sidebar),
            );
            for word in ["Tides", " of", " Brittany"] {
                page.chunk(title, &sse(delta(word)));
                if is_shown {
                    page.append(key, word);
                }
            }
            close(page, title);
            page.shows_answers = true;
        };
        if is_beside {
            stream_title(&mut page);
        }
        let shown = say(&mut page, id, ANSWER);
        close(&mut page, id);
        if !is_beside {
            stream_title(&mut page);
        }
        let (titles, answers): (Vec<_>, Vec<_>) =
            page.end().into_iter().partition(|record| record.background);
        assert_eq!((titles.len(), &titles[0].turn, titles[0].perceived_ms), (1, &None, None));
        assert_eq!((answers.len(), answers[0].perceived_ms), (1, Some(shown.from - enter)));
    }
}

#[test]
fn two_answers_side_by_side_are_a_turn_each() {
    let (mut page, _) = asked();
    let ids = [0, 1]
        .map(|lane| page.open(Request { url: format!("https://a.test/{lane}/chat"), ..asking(&[QUESTION]) }));
    say(&mut page, ids[0], ANSWER);
    say(&mut page, ids[1], "It comes at twelve.");
    ids.iter().for_each(|&id| close(&mut page, id));
    let [left, right] = page.end().try_into().unwrap();
    assert!(left.perceived_ms.is_some() && right.perceived_ms.is_some() && turn(&left).id != turn(&right).id);
}

#[test]
fn an_answer_that_a_get_replays_after_a_reload_has_no_first_text() {
    let mut page = Page::new();
    let id = page.open(get("/chat/7/stream"));
    page.chunk(id, &ANSWER.split_inclusive(' ').map(|word| sse(delta(word))).collect::<String>());
    say(&mut page, id, ANSWER);
    close(&mut page, id);
    let record = &page.end()[0];
    assert_eq!((record.resumed, record.first_visible_ms, kinds(record)), (true, None, vec![]));
}

#[test]
fn a_rewrite_that_the_reader_sends_is_not_seen_in_their_own_bubble() {
    let mut page = Page::new();
    page.shows_answers = false;
    answer(&mut page, asking(&["Improve my question"]), QUESTION);
    page.wait(800.0);
    page.ask(QUESTION);
    let record = &page.end()[0];
    assert_eq!((record.first_visible_ms, kinds(record)), (None, vec![]));
}

#[test]
fn a_silence_in_a_hidden_tab_is_unknown() {
    let (mut page, _) = asked();
    tool_step(&mut page, PREAMBLE);
    page.give(Input::Screen(ScreenState::Hidden));
    page.wait(5000.0);
    page.give(Input::Screen(ScreenState::Shown));
    answer(&mut page, asking(&[QUESTION, "noon"]), ANSWER);
    let last = page.end().pop().unwrap();
    assert_eq!((turn(&last).longest_silence_ms, kinds(&last)), (None, vec![]));
}

#[test]
fn an_answer_that_is_stopped_at_its_first_word_leaves_that_word_to_the_next() {
    let (mut page, _) = asked();
    page.shows_answers = false;
    let id = page.open(asking(&[QUESTION]));
    page.chunk(id, &sse(delta("High ")));
    page.on(id, Event::Aborted);
    page.wait(50.0);
    page.shows_answers = true;
    let id = page.open(asking(&[QUESTION]));
    ["High ", "tide ", "is ", "at ", "noon ", "today."]
        .iter()
        .for_each(|word| page.chunk(id, &sse(delta(word))));
    page.chunk(id, &sse(finish()));
    page.on(id, Event::Closed);
    let [stopped, again] = page.end().try_into().unwrap();
    assert_eq!((stopped.first_visible_ms, again.first_visible_ms), (None, Some(40.0 + PAINT_MS)));
}
