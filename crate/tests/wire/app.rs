//! What the app decodes itself.

use crate::support::{LINES, SSE, chat, run};
use std::{cell::RefCell, rc::Rc};
use streamgauge::record::{Format, Outcome};
use streamgauge::wire::{Decoder, Delta, Reading, Usage};

#[test]
fn a_reader_sees_each_event_or_line_once() {
    for (content_type, body, expected) in [
        (SSE, "event: patch\ndata: +a\n\ndata: note\n\ndata: +b\n\n", ["patch +a", "- note", "- +b"]),
        (LINES, "{\"v\":1}\r\n+a\n\n+b", ["- {\"v\":1}", "- +a", "- +b"]),
        (LINES, "+a\n+b\nnote\n", ["- +a", "- +b", "- note"]),
    ] {
        let seen = Rc::new(RefCell::new(Vec::new()));
        let log = seen.clone();
        let reader = move |name: Option<&str>, data: &str| {
            log.borrow_mut().push(format!("{} {data}", name.unwrap_or("-")));
            let delta = |text: &str| Reading::Delta(Delta { answer: Some(text.into()), ..Delta::default() });
            data.strip_prefix('+').map_or(Reading::Metadata, delta)
        };
        let heard = run(Decoder::new(content_type, Some(Box::new(reader))), body.as_bytes().chunks(1), true);
        assert_eq!(*seen.borrow(), expected);
        assert_eq!((heard.answer().as_str(), heard.events, heard.deltas), ("ab", 3, 2));
        assert_eq!((heard.facts.format, heard.facts.ending), (Some(Format::Custom), Some(Outcome::Complete)));
    }
}

#[test]
fn what_a_reader_passes_goes_to_the_formats() {
    let heard = run(Decoder::new(SSE, Some(Box::new(|_, _| Reading::Pass))), [chat("Hi")], true);
    assert_eq!((heard.answer().as_str(), heard.facts.format), ("Hi", Some(Format::OpenAiChat)));
}

#[test]
fn pushed_deltas_may_repeat_the_text_so_far() {
    let mut decoder = Decoder::new("", None);
    let mut push = |json: &str| -> String {
        decoder.push_delta(Delta::from_json(json), 0.0).pieces.into_iter().map(|piece| piece.text).collect()
    };
    assert_eq!(push(r#"{"answer":"月"}"#), "月");
    assert_eq!(push(r#"{"answerSoFar":"月亮\ud83c"}"#), "亮");
    assert_eq!(push(r#"{"answerSoFar":"月"}"#), "");
    assert_eq!(
        push(r#"{"answerSoFar":"月亮🌕","toolCall":true,"usage":{"output":3},"end":"aborted"}"#),
        "🌕"
    );
    let facts = decoder.facts();
    assert_eq!((facts.tool_calls, facts.usage.output, &facts.ending), (1, Some(3), &Some(Outcome::Aborted)));
}

#[test]
fn a_field_of_the_wrong_type_is_absent() {
    let delta =
        Delta::from_json(r#"{"answer":7,"reasoning":"Hm","toolCall":1,"usage":{"input":-1},"end":"soon"}"#);
    assert_eq!(
        delta,
        Delta { reasoning: Some("Hm".into()), usage: Some(Usage::default()), ..Delta::default() }
    );
    assert_eq!(Delta::from_json("undefined"), Delta::default());
}
