//! Answers in a format that no reader knows, which are found from the screen.

use crate::page::*;
use crate::screen::{Area, Key};
use fastrand::Rng;
use serde_json::json;
use streamgauge::GaugeRecord;
use streamgauge::capture::{ConnectionId, Event, Gesture, Input, Request, Sight, Sign};
use streamgauge::record::{FoundBy, Outcome, Transport, Visibility};

const PROMPT: &str = "Tell me about the sea, please.";
const ANSWER: &str = "Tides rise twice a day because the moon pulls on the water.";
const SECOND: &str = "Waves begin as ripples that the wind keeps pushing.";
/// From Enter to the message that holds the prompt.
const SEND_MS: f64 = 30.0;
const GAP_MS: f64 = 40.0;

/// A chat over one socket.
struct Chat {
    page: Page,
    socket: ConnectionId,
}

fn on_socket(method: &str) -> Request {
    Request { transport: Transport::WebSocket, method: method.into(), ..get("/socket") }
}

impl Chat {
    fn new() -> Self {
        let mut page = Page::new();
        let socket = page.send(on_socket("GET"));
        Self { page, socket }
    }

    fn ask(&mut self, prompt: &str) {
        self.send(prompt);
        self.page.give(Input::Sign(Sign::Emptied));
    }

    /// Leaves the prompt in the box, as a search does.
    fn send(&mut self, prompt: &str) {
        let page = &mut self.page;
        page.submit(prompt);
        page.wait(SEND_MS);
        let id = page.send(Request { body: Some(json!({"say": prompt}).to_string()), ..on_socket("SEND") });
        page.on(id, Event::Closed);
        let echo = page.screen.add("user", Area::Conversation);
        page.append(echo, prompt);
    }

    fn receive(&mut self, kind: &str, piece: &str) {
        self.page.wait(GAP_MS);
        self.page.on(self.socket, Event::Bytes(json!({"kind": kind, "piece": piece}).to_string().into()));
    }

    fn show(&mut self, key: Key, kind: &str, piece: &str) {
        self.receive(kind, piece);
        self.page.append(key, piece);
    }

    fn stream(&mut self, class: &'static str, area: Area, text: &str) -> Key {
        let key = self.page.screen.add(class, area);
        text.split_inclusive(' ').for_each(|word| self.show(key, class, word));
        key
    }

    fn answer(&mut self, text: &str) -> Key {
        self.stream("reply", Area::Conversation, text)
    }

    fn end(mut self) -> Vec<GaugeRecord> {
        self.page.wait(600_000.0);
        self.page.on(self.socket, Event::Closed);
        self.page.end()
    }
}

fn answers(records: &[GaugeRecord]) -> Vec<&str> {
    records.iter().map(|record| record.text.as_ref().unwrap().answer.as_str()).collect()
}

#[test]
fn the_moments_are_those_of_the_text_and_never_of_a_timer() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.page.wait(500.0);
    chat.answer(ANSWER);
    let records = chat.end();
    assert_eq!(answers(&records), [ANSWER]);
    let (record, last) = (&records[0], 500.0 + GAP_MS * ANSWER.split(' ').count() as f64);
    assert_eq!((&record.found_by, &record.outcome), (&Some(FoundBy::Screen), &Outcome::Settled));
    assert_eq!(record.input_delay_ms, Some(SEND_MS));
    assert_eq!((record.first_answer_ms, record.last_answer_ms), (Some(500.0 + GAP_MS), Some(last)));
    assert_eq!(record.perceived_ms, Some(SEND_MS + 500.0 + GAP_MS + PAINT_MS));
    assert_eq!(record.last_visible_ms, Some(last + PAINT_MS));
}

#[test]
fn a_quick_first_word_that_stalls_is_no_speakers_name() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let key = chat.answer("Tides ");
    chat.page.wait(900.0);
    ANSWER["Tides ".len()..].split_inclusive(' ').for_each(|word| chat.show(key, "reply", word));
    let records = chat.end();
    assert_eq!(
        (answers(&records), records[0].perceived_ms),
        (vec![ANSWER], Some(SEND_MS + GAP_MS + PAINT_MS))
    );
}

#[test]
fn words_before_a_colon_are_a_label_only_if_they_came_in_one_piece() {
    for (pieces, kept) in [(&["In ", "short: "][..], "In short: "), (&["Sea guide: "], "")] {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        chat.page.wait(500.0);
        pieces.iter().for_each(|piece| chat.receive("reply", piece));
        let key = chat.page.add("reply", Area::Conversation, &pieces.concat());
        chat.page.wait(900.0);
        ANSWER.split_inclusive(' ').for_each(|word| chat.show(key, "reply", word));
        assert_eq!(answers(&chat.end()), [[kept, ANSWER].concat()]);
    }
}

#[test]
fn a_first_block_that_came_whole_before_a_pause_is_kept_unless_it_is_a_name_or_a_status_line() {
    let cases: [(&str, &[&str], &str, bool); 10] = [
        ("p", &[SECOND], SECOND, true),
        ("p", &["Here is what moves the sea:"], "Here is what moves the sea:", true),
        ("h2", &["## Tides\n\n"], "Tides", true),
        ("h2", &["##", " Tides"], "Tides", true),
        ("p", &["Searching the library..."], "Searching the library...", false),
        ("p", &["Searching the library"], "Searching the library", false),
        ("p", &[""], "Please wait.", false),
        ("p", &["Sea Bot:"], "Sea Bot:", false),
        ("h4", &["Assistant"], "Assistant", false),
        ("h4", &["#4f46e5", "Assistant"], "Assistant", false),
    ];
    for ((tag, sent, shown, is_kept), is_list) in
        cases.into_iter().flat_map(|case| [(case, false), (case, true)])
    {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        let key = chat.page.add("reply", Area::Conversation, "");
        sent.iter().for_each(|piece| chat.receive("reply", piece));
        let frame = chat.page.screen.add_block(key, tag, shown, chat.page.now);
        chat.page.give(Input::Frame(frame.into()));
        chat.page.wait(900.0);
        for (index, word) in ANSWER.split_inclusive(' ').enumerate() {
            chat.receive("reply", word);
            let (screen, at) = (&mut chat.page.screen, chat.page.now);
            let frame = match index {
                0 if is_list => screen.add_list(key, word, at),
                0 => screen.add_block(key, "p", word, at),
                _ => screen.grow_last(word, at),
            };
            chat.page.give(Input::Frame(frame.into()));
        }
        let answer = if is_kept { format!("{shown}\n{ANSWER}") } else { ANSWER.into() };
        assert_eq!(answers(&chat.end()), [answer], "{sent:?}, list: {is_list}");
    }
}

#[test]
fn a_name_that_is_set_apart_in_the_answers_own_block_is_not_its_first_text() {
    for is_own_line in [true, false] {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        let key = chat.page.add("reply", Area::Conversation, if is_own_line { "Bot\n" } else { "Bot " });
        chat.page.wait(900.0);
        for word in ANSWER.split_inclusive(' ') {
            chat.receive("reply", word);
            let (screen, at) = (&mut chat.page.screen, chat.page.now);
            let longer = [screen.text(key), word].concat();
            let frame =
                if is_own_line { screen.set(key, &longer, at) } else { screen.add_span(key, word, at) };
            chat.page.give(Input::Frame(frame.into()));
        }
        let records = chat.end();
        assert_eq!(
            (answers(&records), records[0].perceived_ms),
            (vec![ANSWER], Some(SEND_MS + 900.0 + GAP_MS))
        );
    }
}

#[test]
fn text_that_fades_in_on_a_blocked_page_counts_from_the_first_frame_that_has_it_readable() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.receive("reply", "Tides ");
    let (key, asked_ms) = (chat.page.screen.add("reply", Area::Conversation), SEND_MS + GAP_MS);
    let mut frame = chat.page.screen.set(key, "Tides ", chat.page.now);
    for (_, look) in frame.looks.iter_mut().flatten() {
        (look.sight, look.fades_in) = (Sight::Faint, Some(34.0));
    }
    chat.page.give(Input::Frame(frame.into()));
    chat.page.wait(300.0);
    ANSWER["Tides ".len()..].split_inclusive(' ').for_each(|word| chat.show(key, "reply", word));
    // That is three frames at 60 a second.
    assert_eq!(chat.end()[0].perceived_ms, Some(asked_ms + 50.0));
}

#[test]
fn an_answer_is_found_among_its_neighbours_however_it_is_cut_into_pieces() {
    const WORDS: [&str; 10] =
        ["tide", "the", "moon", "café", "海水", "pulls", "a", "\"salt\"", "<shore>", "x&y"];
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let words: Vec<&str> = (0..random.usize(12..60)).map(|_| random.choice(WORDS).unwrap()).collect();
        let text = format!("Deep {}.", words.join(" "));
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        if random.bool() {
            chat.stream("tool", Area::Conversation, "Searching three libraries for oceans");
        }
        let (key, begins) = (chat.page.screen.add("reply", Area::Conversation), chat.page.now + GAP_MS);
        let mut chars = text.chars().peekable();
        while chars.peek().is_some() {
            chat.show(key, "reply", &chars.by_ref().take(random.usize(1..9)).collect::<String>());
        }
        if random.bool() {
            chat.stream("title", Area::Sidebar, "Notes on ocean movement");
        }
        let records = chat.end();
        assert_eq!(answers(&records), [text], "seed {seed}");
        assert_eq!(records[0].perceived_ms, Some(begins + PAINT_MS - 1000.0), "seed {seed}");
        assert_eq!(records[0].first_answer_ms, Some(begins - SEND_MS - 1000.0), "seed {seed}");
    }
}

#[test]
fn neither_a_tag_of_a_binary_format_nor_an_equal_older_answer_is_the_first_arrival() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.page.on(chat.socket, Event::Bytes(b"T\x02\x10\x01".into()));
    chat.receive("history", ANSWER);
    chat.page.on(chat.socket, Event::Bytes(b"T\x02\x10\x01".into()));
    chat.page.wait(2000.0);
    chat.answer(ANSWER);
    assert_eq!(chat.end()[0].first_answer_ms, Some(2000.0 + 2.0 * GAP_MS));
}

#[test]
fn an_answer_that_the_page_holds_back_is_found_though_it_has_a_caption_of_the_pages_own() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let pieces = [
        "Now", " try", " this", " small", " script", ":\n```", "js\n", "const", " tide", " =", " moon",
        ".pull", "()", "\n```",
    ];
    pieces.iter().for_each(|piece| chat.receive("reply", piece));
    let (key, shown) = (
        chat.page.screen.add("reply", Area::Conversation),
        "Now try this small script:\njavascript\nconst tide = moon.pull()",
    );
    chat.page.append(key, shown);
    let records = chat.end();
    assert_eq!(answers(&records), [shown]);
    assert_eq!((records[0].first_answer_ms, records[0].last_answer_ms), (Some(GAP_MS), Some(12.0 * GAP_MS)));
    assert_eq!(records[0].first_visible_ms, Some(14.0 * GAP_MS + PAINT_MS));
}

#[test]
fn a_long_step_is_known_by_its_first_message_and_an_afterthought_by_its_shape() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let step = chat.page.screen.add("first", Area::Conversation);
    chat.show(step, "tool", "Reading ");
    SECOND.repeat(5).split_inclusive(' ').for_each(|word| chat.show(step, "piece", word));
    chat.answer(ANSWER);
    chat.stream("last", Area::Conversation, "Saving this note to your own library");
    assert_eq!(answers(&chat.end()), [ANSWER]);
}

#[test]
fn headlines_that_are_added_to_a_line_are_no_answer() {
    let mut chat = Chat::new();
    chat.ask("harbour news");
    let ticker = chat.page.screen.add("news", Area::Conversation);
    for headline in ["Harbour reopens • ", "Storm moves east • ", "Fish prices fall • ", "Seals return • "]
    {
        chat.show(ticker, "news", headline);
    }
    assert!(chat.end().is_empty());
}

#[test]
fn rows_that_come_whole_are_an_answer_only_on_a_page_that_acts_as_a_chat() {
    let pieces =
        ["Depths", " differ:", "\nPacific deep", "\nIndian less", "\nArctic least", "\nSo", " they", " say."];
    for is_emptied in [true, false] {
        let mut chat = Chat::new();
        chat.send(PROMPT);
        if is_emptied {
            chat.page.give(Input::Sign(Sign::Emptied));
        }
        let key = chat.page.screen.add("reply", Area::Conversation);
        pieces.iter().for_each(|piece| chat.show(key, "reply", piece));
        assert_eq!(answers(&chat.end()), if is_emptied { vec![pieces.concat()] } else { vec![] });
    }
}

#[test]
fn a_socket_is_left_to_the_screen_after_many_unknown_messages_until_the_next_question() {
    let mut chat = Chat::new();
    for (unknown_messages, found_by) in [(100, FoundBy::Screen), (10, FoundBy::Format)] {
        chat.ask(PROMPT);
        (0..unknown_messages).for_each(|_| chat.receive("presence", "-"));
        let key = chat.page.screen.add("reply", Area::Conversation);
        for word in ANSWER.split_inclusive(' ') {
            chat.page.wait(GAP_MS);
            let event = json!({"choices": [{"delta": {"content": word}}]});
            chat.page.on(chat.socket, Event::Bytes(event.to_string().into()));
            chat.page.append(key, word);
        }
        chat.page.wait(60_000.0);
        let records = std::mem::take(&mut chat.page.records);
        assert_eq!((answers(&records), &records[0].found_by), (vec![ANSWER], &Some(found_by)));
    }
}

#[test]
fn a_list_is_an_answer_when_a_busy_page_shows_it_in_one_frame() {
    let pieces = ["Three", " things:", "\nSalt", " water", "\nStrong winds", " above", "\nThe", " moon"];
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let key = chat.page.screen.add("reply", Area::Conversation);
    pieces.iter().for_each(|piece| chat.receive("reply", piece));
    chat.page.append(key, &pieces.concat());
    assert_eq!(answers(&chat.end()), [pieces.concat()]);
}

#[test]
fn the_text_around_a_rendered_formula_has_its_times_of_arrival() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let key = chat.answer("Speed follows from ");
    chat.receive("reply", "$\\frac{d}{t}$");
    chat.page.append(key, "d t");
    [" in", " deep", " water", " too."].iter().for_each(|piece| chat.show(key, "reply", piece));
    let record = &chat.end()[0];
    assert_eq!((record.first_answer_ms, record.last_answer_ms), (Some(GAP_MS), Some(8.0 * GAP_MS)));
}

#[test]
fn a_stall_is_waited_out_while_the_page_says_that_it_is_busy() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.page.give(Input::Sign(Sign::Busy));
    let key = chat.answer(ANSWER);
    chat.page.wait(20_000.0);
    chat.show(key, "reply", " Truly.");
    chat.page.give(Input::Sign(Sign::Idle));
    chat.page.wait(1000.0);
    assert_eq!(answers(&chat.page.records), [format!("{ANSWER} Truly.")]);
    assert_eq!(chat.end()[0].outcome, Outcome::Complete);
}

#[test]
fn the_next_question_ends_an_answer() {
    let mut chat = Chat::new();
    for (prompt, answer) in [(PROMPT, ANSWER), ("And what makes its waves?", SECOND)] {
        chat.ask(prompt);
        chat.page.wait(400.0);
        chat.answer(answer);
        chat.page.wait(100.0);
    }
    assert_eq!(answers(&chat.end()), [ANSWER, SECOND]);
}

#[test]
fn text_in_one_piece_counts_only_in_a_box_that_has_had_a_streamed_answer() {
    let mut chat = Chat::new();
    for answer in ["Atlantic", ANSWER, "Pacific"] {
        chat.ask(PROMPT);
        chat.answer(answer);
        chat.page.wait(300_000.0);
    }
    assert_eq!(answers(&chat.end()), [ANSWER, "Pacific"]);
}

#[test]
fn a_first_answer_in_one_piece_gets_its_record_once_the_box_is_known() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let key = chat.page.screen.add("reply", Area::Conversation);
    chat.show(key, "reply", ANSWER);
    chat.page.wait(3000.0);
    chat.ask("And what makes its waves?");
    chat.page.wait(600.0);
    chat.answer(SECOND);
    let records = chat.end();
    assert_eq!(answers(&records), [ANSWER, SECOND]);
    assert_eq!(records[0].perceived_ms, Some(SEND_MS + GAP_MS + PAINT_MS));
}

#[test]
fn a_short_line_and_a_long_quiet_are_not_the_whole_answer() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let key = chat.answer("Let me look that up for you. ");
    chat.page.wait(7000.0);
    ANSWER.repeat(3).split_inclusive(' ').for_each(|word| chat.show(key, "reply", word));
    let records = chat.end();
    assert_eq!(answers(&records), [format!("Let me look that up for you. {}", ANSWER.repeat(3))]);
    assert_eq!(records[0].turn.as_ref().unwrap().longest_silence_ms, Some(7000.0 + GAP_MS));
}

#[test]
fn an_error_where_the_answer_would_be_is_a_failure_if_anything_marks_it() {
    const TEXT: &str =
        "The model could not be reached, so please try again in a little while, or ask for help.";
    let typed = json!({"kind": "error", "piece": TEXT});
    let flagged = json!({"piece": TEXT, "isError": true});
    let plain = json!({"piece": TEXT, "error": null, "isError": false});
    for (message, area, is_error) in [
        (&typed, Area::Conversation, true),
        (&flagged, Area::Conversation, true),
        (&plain, Area::Alert, true),
        (&plain, Area::Conversation, false),
    ] {
        for has_answered_before in [true, false].into_iter().filter(|known| *known || is_error) {
            let mut chat = Chat::new();
            if has_answered_before {
                chat.ask("And what makes its waves?");
                chat.answer(SECOND);
                chat.page.wait(20_000.0);
            }
            chat.ask(PROMPT);
            chat.page.wait(300.0);
            chat.page.on(chat.socket, Event::Text(message.to_string()));
            chat.page.add("reply", area, TEXT);
            chat.page.wait(if is_error { 6000.0 } else { 20_000.0 });
            let record = &chat.page.records[usize::from(has_answered_before)];
            assert_eq!(
                (record.outcome == Outcome::Error, record.perceived_ms.is_none()),
                (is_error, is_error),
                "{message}"
            );
        }
    }
}

#[test]
fn a_refusal_on_a_route_of_the_apps_own_is_a_failure_at_once() {
    let mut page = Page::new();
    page.ask(PROMPT);
    page.shows_answers = false;
    page.fetch(
        post("/api/say", &json!({"words": PROMPT}).to_string()),
        429,
        "text/html",
        &["You are asking too quickly."],
    );
    page.add("reply", Area::Conversation, "You are asking too quickly.");
    page.wait(1500.0);
    let record = &page.records[0];
    assert_eq!((&record.outcome, record.status, record.perceived_ms), (&Outcome::Error, Some(429), None));
    assert_eq!(page.end().len(), 1);
}

#[test]
fn a_socket_that_its_server_closes_with_an_error_code_fails_the_answer() {
    for (code, outcome) in [(1000, Outcome::Complete), (1011, Outcome::Error)] {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        chat.answer(ANSWER);
        chat.page.on(chat.socket, Event::ClosedWith(code));
        assert_eq!(chat.end()[0].outcome, outcome);
    }
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.page.on(chat.socket, Event::ClosedWith(1011));
    chat.page.wait(6000.0);
    assert_eq!((&chat.page.records[0].outcome, chat.page.records[0].perceived_ms), (&Outcome::Error, None));
}

#[test]
fn words_that_stream_after_an_enter_which_leaves_the_box_as_it_was_are_no_answer() {
    let mut chat = Chat::new();
    chat.page.submit(PROMPT);
    chat.page.send(Request { body: Some(json!({"edit": PROMPT}).to_string()), ..on_socket("SEND") });
    chat.answer(ANSWER);
    assert!(chat.end().is_empty());
}

#[test]
fn a_known_format_with_its_text_where_no_reader_looks_is_found_on_screen() {
    let mut page = Page::new();
    page.ask(PROMPT);
    let id =
        page.open(post("/chat", &json!({"messages": [{"role": "user", "content": PROMPT}]}).to_string()));
    page.chunk(id, &sse(json!({"type": "start"})));
    page.chunk(id, &sse(json!({"type": "start-step"})));
    let key = page.screen.add("reply", Area::Conversation);
    for word in ANSWER.split_inclusive(' ') {
        page.chunk(id, &sse(json!({"type": "data-note", "data": {"words": word}})));
        page.append(key, word);
    }
    page.chunk(id, &sse(json!({"type": "finish"})));
    page.on(id, Event::Closed);
    let records = page.end();
    assert_eq!((answers(&records), records[0].perceived_ms), (vec![ANSWER], Some(80.0 + PAINT_MS)));
}

#[test]
fn a_question_that_nothing_answers_is_a_record_only_in_a_known_chat() {
    let mut chat = Chat::new();
    for answer in ["", ANSWER, ""] {
        chat.ask(PROMPT);
        chat.answer(answer);
        chat.page.wait(200_000.0);
    }
    assert!(
        matches!(&chat.page.explained[..], [line] if line.contains("/socket has no record: no text grew"))
    );
    let records = chat.end();
    assert_eq!(answers(&records), [ANSWER, ""]);
    assert_eq!((&records[1].visibility, records[1].perceived_ms), (&Visibility::NoAnswer, None));
}

#[test]
fn stop_and_leaving_the_page_abort_an_answer() {
    for input in [Input::Sign(Sign::Stopped), Input::PageHide] {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        chat.answer("Tides rise twice a day because");
        chat.page.give(input);
        let outcomes: Vec<Outcome> = chat.end().into_iter().map(|record| record.outcome).collect();
        assert_eq!(outcomes, [Outcome::Aborted]);
    }
}

#[test]
fn a_flood_beyond_what_is_kept_leaves_the_arrival_unknown() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    for number in 0..40 {
        chat.page.on(chat.socket, Event::Bytes(format!("{number} {}", "z".repeat(100_000)).into()));
    }
    chat.answer(ANSWER);
    let records = chat.end();
    assert_eq!(answers(&records), [ANSWER]);
    assert!(records[0].perceived_ms.is_some());
    assert_eq!((records[0].first_answer_ms, records[0].decode_tps), (None, None));
}

#[test]
fn a_late_answer_is_blamed_on_reasoning_that_was_shown_or_on_silence_and_otherwise_on_nothing() {
    let findings_after = |before: &dyn Fn(&mut Chat)| {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        before(&mut chat);
        chat.answer(ANSWER);
        let records = chat.end();
        assert_eq!(answers(&records), [ANSWER]);
        Vec::from_iter(records[0].findings.iter().map(|finding| finding.kind.clone()))
    };
    let reasoning = "Perhaps I should begin with gravity and keep it brief. ".repeat(6);
    let shown = |chat: &mut Chat| _ = chat.stream("thinking", Area::Conversation, &reasoning);
    let hidden =
        |chat: &mut Chat| reasoning.split_inclusive(' ').for_each(|word| chat.receive("thinking", word));
    assert_eq!(findings_after(&shown), ["long-reasoning"]);
    assert_eq!(findings_after(&hidden), [""; 0]);
    assert_eq!(findings_after(&|chat| chat.page.wait(2500.0)), ["slow-start"]);
}

#[test]
fn a_first_answer_that_a_blocked_page_paints_at_once_is_kept_when_the_reader_asks_again() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    ANSWER.split_inclusive(' ').for_each(|word| chat.receive("reply", word));
    chat.page.add("reply", Area::Conversation, ANSWER);
    chat.page.wait(500.0);
    chat.ask("And what about the waves?");
    chat.answer(SECOND);
    assert_eq!(answers(&chat.end()), [ANSWER, SECOND]);
}

#[test]
fn two_models_side_by_side_in_one_stream_are_seen() {
    let formats: [fn(&str, &str) -> serde_json::Value; 4] = [
        |model, word| json!({"id": model, "model": model, "choices": [{"index": 0, "delta": {"content": word}}]}),
        |model, word| json!({"model": model, "content": word}),
        |model, word| json!({"column": model, "content": word}),
        |model, word| json!({"op": [model, word]}),
    ];
    for (index, format) in formats.into_iter().enumerate() {
        let mut page = Page::new();
        page.shows_answers = false;
        page.ask(PROMPT);
        let id = page.open(post("/chat", &json!({"prompt": PROMPT}).to_string()));
        let mut columns = [("left", ANSWER), ("right", SECOND)].map(|(model, text)| {
            (model, text.split_inclusive(' '), page.screen.add(model, Area::Conversation))
        });
        for _ in 0..ANSWER.len() {
            for (model, words, key) in &mut columns {
                if let Some(word) = words.next() {
                    page.chunk(id, &sse(format(model, word)));
                    page.append(*key, word);
                }
            }
        }
        page.on(id, Event::Closed);
        let records = page.end();
        assert!(
            matches!(answers(&records)[..], [ANSWER | SECOND]),
            "format {index}: {:?}",
            answers(&records)
        );
        let first_word_ms = if answers(&records) == [ANSWER] { 40.0 } else { 60.0 };
        assert_eq!(records[0].perceived_ms, Some(first_word_ms + PAINT_MS), "format {index}");
    }
}

#[test]
fn the_readers_own_typing_is_no_answer_but_an_answer_that_comes_meanwhile_is() {
    for is_answered in [false, true] {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        let [reply, preview] =
            ["reply", "preview"].map(|class| chat.page.screen.add(class, Area::Conversation));
        let mut words = ANSWER.split_inclusive(' ').filter(|_| is_answered);
        for letter in SECOND.chars() {
            chat.page.wait(80.0);
            chat.page.give(Input::Gesture(Gesture::Key));
            chat.show(preview, "preview", &letter.to_string());
            words.next().into_iter().for_each(|word| chat.show(reply, "reply", word));
        }
        assert_eq!(answers(&chat.end()), Vec::from_iter(is_answered.then_some(ANSWER)));
    }
}

#[test]
fn the_readers_typing_is_no_answer_though_a_busy_page_shows_most_or_all_of_it_at_once() {
    for frames in [1, 7] {
        let mut chat = Chat::new();
        chat.ask(PROMPT);
        let preview = chat.page.screen.add("preview", Area::Conversation);
        for (index, letter) in SECOND.char_indices() {
            chat.page.wait(80.0);
            chat.page.give(Input::Gesture(Gesture::Key));
            chat.receive("preview", &letter.to_string());
            if index + frames >= SECOND.len() {
                chat.page.set(preview, &SECOND[..=index]);
            }
        }
        assert_eq!(answers(&chat.end()), [""; 0], "{frames} frames");
    }
}

#[test]
fn an_error_that_the_page_does_not_show_is_a_failure_once_it_is_no_longer_busy() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.page.give(Input::Sign(Sign::Busy));
    chat.receive("error", "The model is down.");
    chat.page.wait(10_000.0);
    assert!(chat.page.records.is_empty());
    chat.page.give(Input::Sign(Sign::Idle));
    chat.page.wait(6000.0);
    let [record] = &chat.page.records[..] else { panic!("{:?}", chat.page.records) };
    assert_eq!((&record.outcome, record.perceived_ms), (&Outcome::Error, None));
}

#[test]
fn a_speakers_name_with_nothing_after_it_is_no_answer() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.answer(ANSWER);
    chat.page.wait(10_000.0);
    chat.ask("And what about the waves?");
    chat.stream("name", Area::Conversation, "Assistant");
    let outcomes: Vec<_> = chat.end().into_iter().map(|record| record.outcome).collect();
    assert_eq!(outcomes, [Outcome::Settled, Outcome::Error]);
}

#[test]
fn an_answer_that_looked_like_a_preamble_at_first_does_not_wait_as_one() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    chat.page.wait(4800.0);
    chat.answer(ANSWER);
    chat.receive("done", "");
    chat.page.wait(6000.0);
    assert_eq!(answers(&chat.page.records), [ANSWER]);
}

#[test]
fn history_that_comes_back_seconds_after_it_went_is_not_new() {
    let mut chat = Chat::new();
    chat.ask(PROMPT);
    let earlier = chat.answer(ANSWER);
    chat.page.wait(30_000.0);
    chat.ask("Is that so everywhere?");
    chat.page.set(earlier, "");
    chat.page.wait(2000.0);
    chat.show(earlier, "reply", ANSWER);
    chat.answer("Nearly.");
    assert_eq!(answers(&chat.end()), [ANSWER, "Nearly."]);
}
