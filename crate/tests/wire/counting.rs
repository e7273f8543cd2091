//! What counts as the answer, when it came, and which of the provider's counts are believed.

use crate::support::{SSE, chat, decode, event, hear, run};
use serde_json::{Value, json};
use streamgauge::record::Outcome;
use streamgauge::wire::{Decoder, Kind, Usage};

fn timed(deltas: &[&str]) -> Vec<(f64, Kind, String)> {
    let heard = hear(SSE, deltas.iter().map(|delta| chat(delta)));
    heard.pieces.into_iter().map(|piece| (piece.at, piece.kind, piece.text)).collect()
}

fn usage_event(usage: Value) -> String {
    event(json!({ "choices": [], "usage": usage }))
}

#[test]
fn text_that_might_have_been_a_tag_keeps_its_moment() {
    let answer = |at: f64, text: &str| (at, Kind::Answer, text.to_owned());
    assert_eq!(timed(&["", "<", "div>"]), [answer(1.0, "<"), answer(2.0, "div>")]);
    assert_eq!(timed(&["\n", "Hi"]), [answer(0.0, "\n"), answer(1.0, "Hi")]);
    assert_eq!(timed(&["<thi"]), [answer(0.0, "<thi")]);
    assert_eq!(timed(&["Use ", "<think>"]), [answer(0.0, "Use "), answer(1.0, "<think>")]);
}

#[test]
fn inline_reasoning_is_found_wherever_its_tags_are_cut() {
    for (text, reasoning, answer) in [
        (" <think>a <</t é</think>\n\nSo </think>", "a <</t é", "So </think>"),
        ("<think>never closed </thi", "never closed </thi", ""),
        ("<thinker>", "", "<thinker>"),
    ] {
        for (cut, _) in text.char_indices() {
            let heard = hear(SSE, [chat(&text[..cut]), chat(&text[cut..])]);
            assert_eq!([heard.text(Kind::Reasoning), heard.answer()], [reasoning, answer], "cut at {cut}");
        }
    }
}

#[test]
fn metadata_is_an_event_but_no_delta() {
    let role = event(json!({ "choices": [{ "delta": { "role": "assistant" } }] }));
    let heard =
        decode(SSE, [": hello\n\n", &role, &chat("Hi"), &usage_event(json!({})), &event("[DONE]")].concat());
    assert_eq!((heard.events, heard.deltas), (4, 1));
}

#[test]
fn a_running_total_is_not_summed() {
    let body: String =
        (1..=3).map(|total| chat("a ") + &usage_event(json!({ "completion_tokens": total }))).collect();
    assert_eq!(decode(SSE, body).facts.usage.output, Some(3));
}

#[test]
fn hidden_reasoning_and_other_choices_are_unstreamed() {
    let hidden =
        json!({ "completion_tokens": 1001, "completion_tokens_details": { "reasoning_tokens": 1000 } });
    assert!(decode(SSE, chat("Hi") + &usage_event(hidden)).facts.unstreamed_output);

    let heard = decode(
        SSE,
        event(json!({ "choices": [{ "index": 1, "delta": { "content": "No" } }] })) + &chat("Hi"),
    );
    assert!(heard.facts.unstreamed_output && heard.facts.other_choices);
    assert_eq!(heard.answer(), "Hi");
}

#[test]
fn absurd_usage_is_ignored() {
    for count in
        [json!(-1), json!(0), json!(1.5), json!(1e18), json!(4_294_967_297u64), json!("7"), json!([7])]
    {
        let usage = json!({ "prompt_tokens": count, "completion_tokens": count });
        assert_eq!(decode(SSE, chat("Hi") + &usage_event(usage)).facts.usage, Usage::default(), "{count}");
    }
    let usage = json!({ "prompt_tokens": 5, "completion_tokens": 1, "prompt_tokens_details": { "cached_tokens": 6 } });
    let heard = decode(SSE, chat(&"word ".repeat(100)) + &usage_event(usage));
    assert_eq!(heard.facts.usage, Usage { input: Some(5), ..Usage::default() });
}

#[test]
fn an_opening_count_of_output_does_not_outlive_a_cut_stream() {
    let start =
        json!({ "type": "message_start", "message": { "usage": { "input_tokens": 9, "output_tokens": 1 } } });
    let facts = decode(SSE, event(start)).facts;
    assert_eq!((facts.usage, facts.ending), (Usage { input: Some(9), ..Usage::default() }, None));
}

#[test]
fn an_ending_counts_before_the_close_only_where_it_is_a_marker() {
    let ending = |body: String| run(Decoder::new(SSE, None), [body], false).facts.ending;
    assert_eq!(ending(event(json!({ "choices": [{ "finish_reason": "stop" }] }))), Some(Outcome::Complete));
    assert_eq!(
        ending(event(json!({ "token": "Hi" })) + &event(json!({ "done": true }))),
        Some(Outcome::Complete)
    );
    assert_eq!(ending(event(json!({ "token": "Hi" }))), None);
    assert_eq!(ending(event(json!({ "candidates": [{ "finishReason": "STOP" }] }))), None);
}

#[test]
fn an_emoji_parted_between_events_is_joined() {
    let parted = [r"a\ud83c", r"\udf15 \\ud83c \ud83c\udf15"];
    let heard = decode(SSE, parted.map(|text| chat("@").replace('@', text)).concat());
    assert_eq!((heard.answer().as_str(), heard.facts.skipped_events), (r"a🌕 \ud83c 🌕", 0));
}
