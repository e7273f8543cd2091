use crate::support::record;
use serde_json::{Value, json};
use streamgauge::audit::{is_one_message, is_simulated};

#[test]
fn the_simulated_model_is_known_by_its_opening_in_any_rendering() {
    let expected = "The quiet river carries a **small stone** past every old mill. Then more.";
    assert!(is_simulated(expected, "Assistant: the quiet river carries a small\nstone past every old mill."));
    assert!(!is_simulated(expected, "The quiet river is a fine subject for a simulation of prose."));
    assert!(!is_simulated(expected, ""));
}

fn one_message(answers: &[(&str, &str)], fields: &Value) -> bool {
    let with_text = |(prompt, answer): &(&str, &str)| {
        let mut fields = fields.clone();
        fields["text"] = json!({ "prompt": prompt, "reasoning": "", "answer": answer });
        record(fields)
    };
    is_one_message(&Vec::from_iter(answers.iter().map(with_text)))
}

#[test]
fn the_same_words_for_different_prompts_are_a_message_whatever_it_quotes() {
    let on_screen = json!({ "found_by": "screen", "render": { "updates": 9 }, "answer_words": 8 });
    let failed = [
        ("Why?", "Could not answer Why? (id 7f3a, 10:41)"),
        ("How?", "Could not answer How? (id 91bc, 10:42)"),
    ];
    assert!(one_message(&failed, &on_screen));
    assert!(!one_message(&[("Why?", "Because."), ("How?", "Like so.")], &on_screen));
    assert!(!one_message(&[("Why?", "Because."), ("Why?", "Because.")], &on_screen));
    assert!(!one_message(&[("1 + 1?", "2"), ("2 + 2?", "4")], &on_screen));
}

#[test]
fn a_stand_in_for_a_model_is_told_by_its_streaming() {
    let same = [("Why?", "The same."), ("How?", "The same.")];
    let by_format = |format, updates| json!({ "found_by": "format", "format": format, "arrival": { "updates": updates } });
    assert!(!one_message(&same, &by_format("openai-chat", 12)));
    assert!(one_message(&same, &by_format("openai-chat", 1)));
    assert!(one_message(&same, &by_format("text", 12)));
    assert!(!one_message(
        &same,
        &json!({ "found_by": "screen", "render": { "updates": 40 }, "answer_words": 100 })
    ));
}
