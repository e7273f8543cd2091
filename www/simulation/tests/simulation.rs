use serde_json::Value;
use streamgauge_simulation::{Buffer, Event, Failure, Holding, Reply, Settings, reply};

fn stream(query: &str) -> (Vec<Event>, f64) {
    match reply(&Settings::from_query(query).unwrap(), "Hello") {
        Reply::Stream { events, end_ms } => (events, end_ms),
        refused => panic!("{refused:?}"),
    }
}

fn field(events: &[Event], pointer: &str) -> Vec<(f64, Value)> {
    let read = |event: &Event| {
        let json: Value = serde_json::from_str(event.text.strip_prefix("data: ")?).ok()?;
        Some((event.at_ms, json.pointer(pointer).filter(|value| *value != "")?.clone()))
    };
    events.iter().filter_map(read).collect()
}

fn content(events: &[Event]) -> Vec<(f64, Value)> {
    field(events, "/choices/0/delta/content")
}

fn through(buffer: Buffer, query: &str) -> Vec<(f64, Vec<u8>)> {
    let (events, end_ms) = stream(query);
    Holding::new(buffer, 1).replay(events.into_iter().map(|event| (event.at_ms, event.text)), end_ms)
}

#[test]
fn tokens_keep_the_delay_and_the_rate() {
    let (events, end_ms) = stream("delay=300&rate=50&jitter=0&tokens=501");
    let tokens = content(&events);
    assert_eq!((tokens.len(), tokens[0].0, end_ms), (501, 300.0, 10_300.0));
    assert_eq!(field(&events, "/usage/completion_tokens")[0].1, 501);
    assert_eq!(events.last().unwrap().text, "data: [DONE]\n\n");
}

#[test]
fn jitter_moves_gaps_and_keeps_their_mean() {
    let tokens = content(&stream("delay=0&rate=100&jitter=100&tokens=5001").0);
    let gaps: Vec<f64> = tokens.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert!(gaps.iter().any(|&gap| gap < 1.0) && gaps.iter().any(|&gap| gap > 19.0));
    assert!((gaps.iter().sum::<f64>() / 50_000.0 - 1.0).abs() < 0.02);
}

#[test]
fn the_tokens_spell_the_answer() {
    let text: String = content(&stream("").0).iter().map(|(_, token)| token.as_str().unwrap()).collect();
    assert_eq!(text, include_str!("../src/answers/clocks.md"));
}

#[test]
fn reasoning_comes_first_and_a_tool_interrupts() {
    let (events, _) = stream("delay=0&rate=100&jitter=0&reasoning=70&tool=2000&tokens=30");
    let tokens = content(&events);
    assert_eq!(tokens[0].0, 700.0);
    assert_eq!(field(&events, "/choices/0/delta/tool_calls")[0].0, tokens[9].0);
    assert_eq!(tokens[10].0 - tokens[9].0, 2000.0);
    assert_eq!(field(&events, "/usage/completion_tokens_details/reasoning_tokens")[0].1, 70);
}

#[test]
fn an_agents_first_reply_is_a_line_and_a_call() {
    let (events, _) = stream("call=1&tokens=500&tool=2000");
    assert_eq!(content(&events).len(), 5);
    assert_eq!(field(&events, "/choices/0/delta/tool_calls").len(), 1);
    assert_eq!(field(&events, "/choices/0/finish_reason").last().unwrap().1, "tool_calls");
}

#[test]
fn failures_leave_out_the_ending() {
    for failure in ["stream-error", "cut", "idle-timeout"] {
        let (events, end_ms) = stream(&format!("failure={failure}&tokens=40"));
        let last = events.last().unwrap();
        assert_eq!(content(&events).len(), 20);
        assert!(!last.text.contains("[DONE]"));
        assert_eq!(last.text.contains("\"error\""), failure == "stream-error");
        assert_eq!(end_ms > last.at_ms, failure == "idle-timeout");
    }
    let limited = Settings { failure: Failure::RateLimit, ..Settings::default() };
    assert!(matches!(reply(&limited, ""), Reply::Whole { status: 429, .. }));
}

#[test]
fn no_buffer_loses_reorders_or_hastens_a_byte() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..30 {
        let query = format!("rate={}&tokens={}&tool=900", random.u32(1..3000), random.u32(1..200));
        let timed = |buffer| -> Vec<(f64, u8)> {
            through(buffer, &query)
                .iter()
                .flat_map(|(at, bytes)| bytes.iter().map(|&byte| (*at, byte)))
                .collect()
        };
        let direct = timed(Buffer::Direct);
        for buffer in Buffer::ALL {
            let held = timed(buffer);
            assert_eq!(held.len(), direct.len());
            assert!(held.iter().zip(&direct).all(|(late, early)| late.1 == early.1 && late.0 >= early.0));
            assert!(held.is_sorted_by(|a, b| a.0 <= b.0));
        }
    }
}

#[test]
fn each_buffer_has_its_own_pattern() {
    let passes = |buffer| {
        let mut passes = through(buffer, "tokens=300");
        passes.pop();
        passes
    };
    assert!(passes(Buffer::WholeBody).is_empty());
    let blocks = passes(Buffer::Block);
    assert!(blocks.len() > 10 && blocks.iter().all(|(_, bytes)| bytes.len() == 4096));
    let flushes = passes(Buffer::TimerFlush);
    assert!(flushes.len() > 5 && flushes.windows(2).all(|pair| pair[1].0 - pair[0].0 == 700.0));
    let held = passes(Buffer::HeldStart);
    assert!(held[0].1.len() >= 2048 && held[1..].iter().all(|(_, bytes)| bytes.len() < 400));
    let sizes: Vec<_> = passes(Buffer::Bursty).iter().map(|(_, bytes)| bytes.len()).collect();
    assert!(*sizes.iter().max().unwrap() > 2 * sizes.iter().min().unwrap());
}

#[test]
fn settings_survive_a_query_and_bad_ones_are_named() {
    let query = "delay=0&rate=12.5&reasoning=9&tool=5&jitter=0&tokens=7&seed=3&failure=cut&buffer=bursty";
    assert_eq!(Settings::from_query(query).unwrap().to_query(), query);
    assert_eq!(Settings::from_query("page=busy").unwrap().to_query(), "");
    for bad in ["rate=0", "rate=NaN", "delay=-1", "tokens=1e9", "buffer=nginx", "failure="] {
        let name = bad.split('=').next().unwrap();
        assert!(Settings::from_query(bad).unwrap_err().starts_with(&format!("`{name}` must be")));
    }
}
