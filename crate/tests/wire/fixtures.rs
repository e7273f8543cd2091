use crate::support::{fixture, fixtures};
use streamgauge::record::ServerTimings;
use streamgauge::wire::Kind;

#[test]
fn every_fixture_gives_its_values_however_it_is_cut() {
    let cases = fixtures();
    assert!(!cases.is_empty());
    cases.iter().for_each(|case| case.check());
}

#[test]
fn a_call_is_heard_once_and_apart_from_the_providers_own() {
    for (name, for_the_app, for_the_provider) in [
        ("openai-chat-tool-rounds", r#"tide{"port":"Brest"}"#, ""),
        ("anthropic", "tide{}", "search"),
        ("ollama", r#"tide{"days":2}"#, ""),
        ("ai-sdk", "tide{}", "search"),
        ("ai-sdk-v4", "tide{}", ""),
        ("langgraph", "tide{}", ""),
    ] {
        let heard = fixture(name);
        assert_eq!(
            [Kind::ToolCall, Kind::ProviderTool].map(|kind| heard.text(kind)),
            [for_the_app, for_the_provider]
        );
    }
    let kinds: Vec<_> = fixture("generic-nested").pieces.iter().map(|piece| piece.kind).collect();
    assert_eq!(kinds, [Kind::Reasoning, Kind::Answer, Kind::ProviderTool, Kind::Answer]);
}

#[test]
fn server_timings_are_in_milliseconds() {
    let expected = ServerTimings {
        load_ms: None,
        prefill_ms: Some(40.5),
        decode_ms: Some(250.0),
        decode_tps: Some(56.0),
    };
    assert_eq!(fixture("openai-chat-think-tags").facts.server.as_ref(), Some(&expected));
    assert_eq!(fixture("ollama").facts.server, Some(ServerTimings { load_ms: Some(7.5), ..expected }));
    assert_eq!(fixture("openai-chat").facts.server, None);
}

#[test]
fn summarised_reasoning_is_unstreamed_output() {
    for (name, unstreamed) in [
        ("openai-chat", false),
        ("ollama", false),
        ("openai-responses", true),
        ("anthropic", true),
        ("gemini", true),
    ] {
        assert_eq!(fixture(name).facts.unstreamed_output, unstreamed, "{name}");
    }
}
