use crate::support::{JSON, LINES, PLAIN, SSE, chat, decode, event, hear, run};
use serde_json::json;
use streamgauge::record::{Format, Outcome};
use streamgauge::wire::Decoder;

#[test]
fn events_follow_the_standard() {
    let body = "retry: 5\nid: 1\ndata:a\n: comment\rdata\r\ndata:  b\nData: c\nother: d\n\n\n\nevent: token\n\ndata: e\n\n";
    let heard = decode(SSE, body);
    assert_eq!((heard.answer().as_str(), heard.events), ("a\n\n be", 2));
}

#[test]
fn an_unterminated_event_counts_only_if_whole_and_cleanly_closed() {
    let body = chat("a") + chat("b").trim_end();
    assert_eq!(decode(SSE, &body).answer(), "ab");
    assert_eq!(run(Decoder::new(SSE, None), [&body], false).answer(), "a");
    let cut = decode(SSE, &body[..body.len() - 1]);
    assert_eq!((cut.answer().as_str(), cut.facts.skipped_events, cut.facts.ending), ("a", 1, None));
}

#[test]
fn a_read_knows_whether_it_ends_inside_an_event() {
    for (content_type, reads) in [
        (SSE, [("data: {\"token\"", true), (":\"a\"}\n", true), ("\n: note\n", false)]),
        (LINES, [("{\"token\"", true), (":\"a\"}\n", false), ("{", true)]),
        (PLAIN, [("d", false), ("ear ", false), ("reader", false)]),
    ] {
        let mut decoder = Decoder::new(content_type, None);
        for (read, mid_event) in reads {
            assert_eq!(decoder.push(read.as_bytes(), 0.0).mid_event, mid_event, "{read}");
        }
    }
}

#[test]
fn prose_may_begin_like_any_framing() {
    for text in [
        "data: is plural.\nSo is media.",
        "[1] says so",
        "{x} is a set",
        "a: one",
        ":) Hi\nyou",
        "<div>",
        "id",
    ] {
        let heard = decode(PLAIN, text);
        assert_eq!((heard.answer().as_str(), heard.facts.format), (text, Some(Format::Text)));
    }
}

#[test]
fn an_answer_that_is_json_is_text_from_its_first_moment() {
    let reads = ["{\"", "name", "\":\"", "Brest", "\",\"", "tides", "\":[", "1", ",", "2", "]}"];
    let mut decoder = Decoder::new(PLAIN, None);
    let pieces: Vec<_> = (0..)
        .zip(reads)
        .flat_map(|(n, read)| decoder.push(read.as_bytes(), f64::from(n * 50)).pieces)
        .collect();
    assert_eq!(pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>(), reads);
    assert_eq!((pieces[0].at, &decoder.facts().format), (0.0, &Some(Format::Text)));
}

#[test]
fn bad_bytes_become_replacement_characters() {
    assert_eq!(
        decode(PLAIN, b"Hi\xff\xe6\x9c \xe6\x9c\x88\xf0\x9f").answer(),
        "Hi\u{fffd}\u{fffd} 月\u{fffd}"
    );
    assert_eq!(decode(SSE, b"data: {\"token\":\"a\xff\"}\n\n").answer(), "a\u{fffd}");
}

#[test]
fn json_values_need_no_line_of_their_own() {
    for body in [
        "{\"text\":\"a}\"}{\"text\":\"b\"}",
        "\x1e{\"text\":\"a}\"}\n\x1e{\"text\":\"b\"}\n",
        "\n\n{\"text\":\"a}\"}\n\n{\n\"text\":\"b\"\n}",
    ] {
        assert_eq!(decode(LINES, body).answer(), "a}b");
    }
}

#[test]
fn a_comment_stamps_the_next_event_in_the_read_that_completes_it() {
    let mut decoder = Decoder::new(SSE, None);
    let body = [
        ": t=1700000000000.25\n",
        &chat("a"),
        &chat("b"),
        ":t=7\n\n: t=soon\n",
        &chat("c"),
        ": t=8\n\n",
        &chat("d"),
    ]
    .concat();
    let (head, last_byte) = body.as_bytes().split_at(body.len() - 1);
    assert_eq!(decoder.push(head, 0.0).sent, [1_700_000_000_000.25]);
    assert_eq!(decoder.push(last_byte, 1.0).sent, [8.0]);
}

#[test]
fn formats_stamp_their_own_events() {
    for (time, expected) in [
        ("1970-01-01T00:00:01Z", Some(1000.0)),
        ("2024-02-29T23:59:59.0625Z", Some(1_709_251_199_062.5)),
        ("2024-03-01T05:30:00.00025+05:30", Some(1_709_251_200_000.25)),
        ("2024-02-29T16:00:00-08:00", Some(1_709_251_200_000.0)),
        ("yesterday, about noon", None),
    ] {
        let line = json!({ "model": "m", "created_at": time, "response": "a", "done": false });
        assert_eq!(hear(LINES, [line.to_string()]).sent.pop(), expected, "{time}");
    }
    let stamped =
        |timestamp: u64| hear(SSE, [event(json!({ "type": "RUN_STARTED", "timestamp": timestamp }))]).sent;
    assert_eq!(stamped(1_709_251_200_001), [1_709_251_200_001.0]);
    assert!(stamped(1_709_251_200).is_empty());
}

#[test]
fn an_error_is_read_with_no_format_under_any_content_type() {
    for body in [
        json!({ "error": { "message": "No quota", "type": "insufficient_quota" } }),
        json!({ "type": "error", "error": { "type": "rate_limit_error", "message": "No quota" } }),
        json!([{ "error": { "code": 429, "message": "No quota" } }]),
        json!({ "error": "No quota", "error_type": "overloaded" }),
        json!({ "error": "Too Many Requests", "message": "No quota" }),
        json!({ "object": "error", "message": "No quota" }),
        json!({ "error": true, "text": "No quota" }),
    ] {
        for content_type in [JSON, SSE, PLAIN] {
            let facts = decode(content_type, format!("{body:#}")).facts;
            assert_eq!(
                (facts.error.as_deref(), facts.ending),
                (Some("No quota"), Some(Outcome::Error)),
                "{body}"
            );
            assert!(!facts.foreign && facts.format.is_none());
        }
    }
    assert_eq!(decode(SSE, "event: error\ndata: No quota\n\n").facts.error.as_deref(), Some("No quota"));
}

#[test]
fn a_bare_message_is_no_error_by_itself() {
    for body in [
        json!({ "message": "No key" }),
        json!({ "detail": "No key" }),
        json!({ "detail": [{ "msg": "No key" }] }),
    ] {
        let facts = decode(JSON, body.to_string()).facts;
        assert_eq!((facts.explanation.as_deref(), facts.error), (Some("No key"), None));
    }
}

#[test]
fn an_event_stream_may_open_with_fields_of_its_own() {
    for (content_type, opening) in [
        (SSE, "message\n"),
        (SSE, "X-Request: 7\nkind: token\n\n"),
        (PLAIN, "message:\r\n"),
        ("", "message:\n"),
    ] {
        assert_eq!(decode(content_type, [opening, &chat("a"), opening, &chat("b")].concat()).answer(), "ab");
    }
    for prose in ["Note: the tide\nturns.", "Yes\nand no", "message"] {
        assert_eq!(decode(SSE, prose).answer(), prose);
    }
}
