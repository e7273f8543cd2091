//! Whole requests on a virtual clock: what each figure must be.

use serde_json::{Value, json};
use streamgauge::measurement::{Context, Counted, Measurement, Request, Screen, Settings, Stop};
use streamgauge::record::{Delivery, Visibility};
use streamgauge::{About, GaugeRecord, Outcome};

type Steps = Vec<(f64, String)>;

fn event(payload: Value) -> String {
    format!("data: {payload}\n\n")
}

fn delta(delta: Value) -> String {
    event(json!({"choices": [{"index": 0, "delta": delta}]}))
}

fn text(content: &str) -> String {
    delta(json!({"content": content}))
}

fn tool_call() -> String {
    delta(json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "look", "arguments": "{}"}}]}))
}

fn ending(output: u32, reasoning: u32) -> String {
    let usage = json!({"prompt_tokens": 60, "completion_tokens": output, "completion_tokens_details": {"reasoning_tokens": reasoning}});
    event(json!({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": usage}))
}

/// Events of `tokens` four-letter tokens each.
fn steady(start: f64, gap: f64, events: u32, tokens: usize) -> Steps {
    (0..events).map(|index| (start + f64::from(index) * gap, text(&"abc ".repeat(tokens)))).collect()
}

fn with(mut steps: Steps, at: f64, data: String) -> Steps {
    steps.push((at, data));
    steps
}

fn measure(about: About, steps: &Steps) -> Measurement {
    let mut measurement = Measurement::new(Request { posted: true, about, ..Request::default() }, None);
    measurement.headers(10.0, 200, &|name| (name == "content-type").then(|| "text/event-stream".into()));
    for (at, data) in steps {
        measurement.read(*at, data.as_bytes());
    }
    measurement.stop(steps.last().unwrap().0, Stop::Closed);
    measurement
}

fn record_in(steps: &Steps, context: Context) -> GaugeRecord {
    measure(About::default(), steps).record(&Settings::default(), &context).0
}

fn record(steps: &Steps) -> GaugeRecord {
    record_in(steps, Context::default())
}

fn shown(frames: Vec<(f64, u32)>) -> Context {
    Context { screen: Screen { frames, all_shown: true, ..Screen::default() }, ..Context::default() }
}

#[test]
fn the_first_answer_is_the_first_text_that_is_not_white_space() {
    let record = record(&vec![
        (20.0, ": waiting\n\n".into()),
        (30.0, event(json!({"choices": []}))),
        (50.0, delta(json!({"role": "assistant", "content": ""}))),
        (60.0, text("\n")),
        (800.0, text("Hi")),
    ]);
    assert_eq!(
        (record.first_byte_ms, record.first_token_ms, record.first_answer_ms),
        (Some(20.0), Some(800.0), Some(800.0))
    );
    assert_eq!((record.answer_chars, record.outcome), (2, Outcome::Truncated));
}

#[test]
fn six_hundred_tokens_over_three_seconds_after_two() {
    let record = record(&with(steady(2000.0, 3000.0 / 599.0, 600, 1), 5000.0, ending(600, 0)));
    assert_eq!((record.e2e_tps, record.decode_tps), (Some(120.0), Some(199.67)));
    assert_eq!((record.itl_ms, record.prefill_tps), (Some(5.01), Some(30.0)));
    assert_eq!(record.answer_token_source.as_deref(), Some("usage"));
}

#[test]
fn late_usage_moves_neither_the_rates_nor_the_last_answer() {
    let record = record(&with(steady(300.0, 20.0, 200, 1), 5780.0, ending(200, 0)));
    assert_eq!((record.decode_tps, record.e2e_tps), (Some(50.0), Some(46.73)));
    assert_eq!((record.last_answer_ms, record.end_ms), (Some(4280.0), 5780.0));
}

#[test]
fn hidden_reasoning_is_no_part_of_the_answers_rate() {
    let record = record(&with(steady(5000.0, 20.0, 100, 1), 7000.0, ending(1100, 1000)));
    assert_eq!(
        (record.decode_tps, record.answer_tokens, record.output_tokens),
        (Some(50.0), Some(100), Some(1100))
    );
    assert_eq!(record.unavailable["itl_ms"], "some counted tokens were not streamed");
}

#[test]
fn usage_that_cannot_be_the_answers_alone_is_not_used_for_it() {
    let answer = steady(300.0, 20.0, 100, 1);
    let thought = vec![(100.0, delta(json!({"reasoning": "Let me think."})))];
    for steps in [
        with(answer.clone(), 2300.0, ending(1100, 0)),
        with([thought, answer.clone()].concat(), 2300.0, ending(104, 0)),
        with(with(answer, 2300.0, tool_call()), 2300.0, ending(110, 0)),
    ] {
        let record = record(&steps);
        assert_eq!(record.token_source.as_deref(), Some("usage"));
        assert_eq!(record.answer_token_source.as_deref(), Some("estimate"));
    }
}

#[test]
fn an_event_is_not_a_token() {
    let four_each = with(steady(300.0, 80.0, 50, 4), 4300.0, ending(200, 0));
    let hundred_first =
        with([steady(300.0, 0.0, 1, 100), steady(320.0, 20.0, 100, 1)].concat(), 2400.0, ending(200, 0));
    assert_eq!([four_each, hundred_first].map(|steps| record(&steps).decode_tps), [Some(50.0); 2]);
}

#[test]
fn one_burst_or_a_short_window_has_no_rate_but_a_reason() {
    let whole = record(&vec![(900.0, text(&"abc ".repeat(200)) + &ending(200, 0))]);
    assert_eq!((whole.decode_tps, whole.itl_ms, whole.prefill_tps), (None, None, None));
    assert_eq!(whole.unavailable["decode_tps"], "the text came in one burst");
    let short = record(&with(steady(300.0, 10.0, 5, 1), 400.0, ending(5, 0)));
    assert_eq!(short.unavailable["decode_tps"], "its window is under 50 ms");
}

#[test]
fn a_running_total_is_not_summed() {
    let running = |count: u32| {
        let usage = json!({"prompt_tokens": 5, "completion_tokens": count});
        (f64::from(count) * 20.0, event(json!({"choices": [{"delta": {"content": "abc "}}], "usage": usage})))
    };
    assert_eq!(record(&(1..=30).map(running).collect()).output_tokens, Some(30));
}

#[test]
fn a_tool_call_alone_is_complete_and_has_no_answer() {
    let record = record(&vec![(400.0, tool_call()), (410.0, ending(12, 0))]);
    assert_eq!(
        (record.outcome, record.visibility, record.tool_calls),
        (Outcome::Complete, Visibility::NoAnswer, 1)
    );
    assert_eq!(
        (record.first_token_ms, record.first_tool_call_ms, record.first_answer_ms),
        (Some(400.0), Some(400.0), None)
    );
    assert_eq!((record.answer_tokens, record.tool_wait_ms), (None, 0.0));
}

#[test]
fn held_back_text_is_timed_when_its_first_character_came() {
    let markup = record(&vec![(100.0, text("<")), (300.0, text("div>"))]);
    assert_eq!((markup.first_answer_ms, markup.first_reasoning_ms), (Some(100.0), None));
    let thinking =
        record(&vec![(100.0, text("<th")), (200.0, text("ink>Hm")), (300.0, text("</think>\n\nYes"))]);
    assert_eq!(
        (thinking.first_reasoning_ms, thinking.first_answer_ms, thinking.answer_chars),
        (Some(200.0), Some(300.0), 3)
    );
}

#[test]
fn a_wait_for_tools_leaves_the_window_and_is_no_stall() {
    let steps = [with(steady(300.0, 20.0, 50, 1), 1300.0, tool_call()), steady(3300.0, 20.0, 50, 1)].concat();
    let frames =
        (0..100).map(|index| (f64::from(700 + index * 20 + index / 50 * 2000), 4 * index + 4)).collect();
    let counted = Counted { source: "test".into(), answer: 100, other: 3 };
    let record = record_in(&steps, Context { counted: Some(counted), ..shown(frames) });
    assert_eq!((record.tool_wait_ms, record.output_tokens), (2000.0, Some(103)));
    assert_eq!(
        [record.decode_tps, record.normalized_tps, record.visible_tps, record.visible_wps],
        [Some(50.0); 4]
    );
    assert_eq!([record.arrival, record.render].map(|cadence| cadence.unwrap().stalls), [0, 0]);
    assert_eq!(record.render_lag_ms.unwrap().max, 400.0);
}

#[test]
fn after_hidden_reasoning_the_normalized_rate_skips_the_opening_rush() {
    let steps =
        with([steady(5000.0, 1.0, 20, 1), steady(5040.0, 20.0, 80, 1)].concat(), 7000.0, ending(1100, 1000));
    let counted = Some(Counted { source: "test".into(), answer: 100, other: 0 });
    assert_eq!(record_in(&steps, Context { counted, ..Context::default() }).normalized_tps, Some(50.0));
}

#[test]
fn the_screen_never_borrows_the_networks_clock() {
    let steps = vec![(100.0, text("One two.")), (200.0, text(" Three four")), (200.0, ending(5, 0))];
    let unseen = record(&steps);
    assert_eq!(unseen.visibility, Visibility::NotFound);
    assert_eq!(
        [unseen.first_visible_ms, unseen.first_sentence_ms, unseen.last_visible_ms, unseen.visible_tps],
        [None; 4]
    );

    let frames = vec![(120.0, 3), (150.0, 8), (260.0, 19)];
    let seen = record_in(&steps, shown(frames.clone()));
    assert_eq!(
        [seen.first_visible_ms, seen.first_sentence_ms, seen.last_visible_ms],
        [120.0, 150.0, 260.0].map(Some)
    );

    let screen = Screen { frames: frames[..2].to_vec(), hidden_tab: true, ..Screen::default() };
    let hidden = record_in(&steps, Context { screen, ..Context::default() });
    assert_eq!(
        (hidden.visibility, hidden.first_visible_ms, hidden.last_visible_ms),
        (Visibility::HiddenTab, Some(120.0), None)
    );
}

#[test]
fn a_resumed_answer_has_no_first_times_rates_or_findings() {
    let steps = with([steady(30.0, 0.0, 1, 300), steady(50.0, 20.0, 50, 1)].concat(), 1100.0, ending(350, 0));
    let measurement = measure(About { resumed: Some(true), ..About::default() }, &steps);
    let (record, _) = measurement.record(&Settings::default(), &shown(vec![(40.0, 1200), (1040.0, 1400)]));
    assert_eq!(
        [record.first_token_ms, record.first_answer_ms, record.first_visible_ms, record.first_sentence_ms],
        [None; 4]
    );
    assert_eq!((record.unavailable.len(), record.delivery, record.findings), (7, Delivery::Unknown, vec![]));
}

#[test]
fn every_rate_is_a_finite_number_or_has_a_reason() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut at = 10.0;
        let step = |_| {
            at += [0.0, 0.1, 20.0, 900.0][random.usize(..4)];
            let data = match random.u8(..12) {
                0 => tool_call(),
                1 => ending(random.u32(..50), random.u32(..50)),
                2 => delta(json!({"reasoning": "hm "})),
                _ => text([" ", "word ", "語", "\n"][random.usize(..4)]),
            };
            (at, data)
        };
        let row = serde_json::to_value(record(&(0..=seed % 40).map(step).collect())).unwrap();
        for rate in
            ["decode_tps", "e2e_tps", "prefill_tps", "normalized_tps", "itl_ms", "visible_tps", "visible_wps"]
        {
            let is_measured = row[rate].as_f64().is_some_and(|rate| rate >= 0.0);
            assert_ne!(is_measured, row["unavailable"][rate].is_string(), "{rate} with seed {seed}");
        }
    }
}

#[test]
fn a_count_that_the_text_cannot_bear_out_makes_no_rate() {
    let answer: Steps = (0..41).map(|index| (300.0 + f64::from(index) * 20.0, text(" water"))).collect();
    let with_tool = with(answer.clone(), 1100.0, tool_call());
    for (steps, count) in [(&answer, 169), (&answer, 110), (&answer, 5), (&with_tool, 400)] {
        let record = record(&with(steps.clone(), 1100.0, ending(count, 0)));
        assert!((49.0..51.0).contains(&record.decode_tps.unwrap()), "{count}: {:?}", record.decode_tps);
        assert_eq!((record.output_tokens, record.e2e_tps, record.itl_ms), (Some(count), None, None));
        assert_eq!(record.unavailable["e2e_tps"], "the provider's count does not fit the text");
    }
}

#[test]
fn a_tokenizer_that_cuts_finely_is_believed() {
    for (word, tokens) in [(" epäjärjestelmällinen", 8), (" ሰላም", 8), (" καλημέρα", 9), ("潮汐", 3)]
    {
        let steps = (0..50).map(|index| (300.0 + f64::from(index) * 20.0, text(word))).collect();
        let record = record(&with(steps, 1300.0, ending(50 * tokens, 0)));
        assert_eq!(record.answer_token_source.as_deref(), Some("usage"), "{word}");
    }
}

#[test]
fn the_ai_sdks_usage_names_its_reasoning_and_its_cache() {
    let usage = json!({
        "inputTokens": 90, "inputTokenDetails": {"cacheReadTokens": 64},
        "outputTokens": 169, "outputTokenDetails": {"reasoningTokens": 128},
    });
    let part = event(json!({"type": "text-delta", "id": "t", "delta": "tide "}));
    let steps = (0..41).map(|index| (300.0 + f64::from(index) * 20.0, part.clone())).collect();
    let record =
        record(&with(steps, 1100.0, event(json!({"type": "finish", "messageMetadata": {"usage": usage}}))));
    assert_eq!(
        (record.answer_tokens, record.cached_tokens, record.decode_tps),
        (Some(41), Some(64), Some(50.0))
    );
}
