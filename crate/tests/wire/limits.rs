//! A bad event costs that event and no more.

use crate::support::{LINES, SSE, chat, decode, event, fixtures, hear};

const MIB: usize = 1 << 20;

fn line(text: &str) -> String {
    format!("{{\"model\":\"m\",\"response\":\"{text}\",\"done\":false}}\n")
}

#[test]
fn a_malformed_event_is_skipped_and_counted() {
    for bad in ["{\"choices\":[{\"del", "{\"a\":1,", "{", "[", "not json", "{]", "{\"a\":NaN}"] {
        for (content_type, body) in [
            (SSE, [chat(""), event(bad), chat("a"), event(bad), chat("b")]),
            (LINES, [line(""), format!("{bad}\n"), line("a"), format!("{bad}\n"), line("b")]),
        ] {
            let heard = decode(content_type, body.concat());
            assert_eq!(
                (heard.answer().as_str(), heard.facts.skipped_events),
                ("ab", 2),
                "{bad} in {content_type}"
            );
        }
    }
    let first = decode(SSE, event("{\"choices\":") + &chat("a"));
    assert_eq!((first.answer().as_str(), first.facts.skipped_events), ("a", 1));
}

#[test]
fn an_event_is_read_up_to_16_mib() {
    for (content_type, wrap) in [(SSE, chat as fn(&str) -> String), (LINES, line)] {
        for (size, read, skipped) in [(16 * MIB - 100, 16 * MIB - 100, 0), (16 * MIB, 0, 1)] {
            let body = [wrap("a"), wrap("@").replace('@', &"x".repeat(size)), wrap("b")].concat();
            let heard = hear(content_type, body.as_bytes().chunks(64 << 10));
            assert_eq!((heard.answer().len(), heard.facts.skipped_events), (read + 2, skipped));
        }
    }
}

#[test]
fn an_event_too_deep_or_of_too_many_values_is_skipped() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let list = |length| format!("[{}0]", "0,".repeat(length));
    for (extra, answer) in
        [(nested(100), "abc"), (nested(MIB), "ac"), (list(MIB / 2), "abc"), (list(MIB), "ac")]
    {
        let middle = chat("b").replacen('{', &format!("{{\"extra\":{extra},"), 1);
        let heard = hear(SSE, [chat("a"), middle, chat("c")]);
        assert_eq!(
            (heard.answer().as_str(), heard.facts.skipped_events as usize),
            (answer, 3 - answer.len())
        );
    }
}

#[test]
fn a_damaged_amazon_frame_costs_only_itself() {
    let mut case = fixtures().into_iter().find(|case| case.name == "bedrock").unwrap();
    let text = case.body.windows(5).position(|bytes| bytes == b"Tides").unwrap();
    case.body[text] = b'"';
    let heard = decode(&case.content_type, &case.body);
    assert_eq!((heard.answer().as_str(), heard.facts.skipped_events), (" the Moon: 月 🌕.", 1));
}
