use crate::page::*;
use serde_json::json;
use streamgauge::Outcome;
use streamgauge::capture::{Event, Input};

#[test]
fn a_time_limit_is_a_failure_and_a_stop_is_not() {
    let timed_out = || Event::TimedOut("signal timed out".into());
    for (has_begun, ending, outcome) in [
        (false, timed_out(), Outcome::Error),
        (true, timed_out(), Outcome::Truncated),
        (true, Event::Aborted, Outcome::Aborted),
    ] {
        let mut page = Page::new();
        let id = page.send(post("/chat", ASK));
        if has_begun {
            page.head(id, 200, EVENTS);
            page.chunk(id, &sse(delta("Half")));
        }
        page.on(id, ending);
        assert_eq!(page.end()[0].outcome, outcome);
    }
}

#[test]
fn an_ending_makes_the_record_though_the_connection_stays_open() {
    for (last, outcome) in
        [(finish(), Outcome::Complete), (json!({"error": {"message": "Overloaded"}}), Outcome::Error)]
    {
        let mut page = Page::new();
        let id = page.open(post("/chat", ASK));
        page.chunk(id, &sse(delta("Some")));
        page.chunk(id, &sse(last));
        page.wait(6000.0);
        assert_eq!((&page.records[0].outcome, page.records[0].end_ms), (&outcome, 60.0));
        page.chunk(id, "data: [DONE]\n\n");
        page.on(id, Event::Closed);
        assert_eq!(page.end().len(), 1);
    }
}

#[test]
fn a_tokenizer_is_waited_for_but_not_for_ever_nor_by_a_page_that_leaves() {
    let source_after = |then: &dyn Fn(&mut Page)| {
        let mut page = Page::with(|config| config.tokenizer = Some("own".into()));
        page.fetch(post("/chat", ASK), 200, EVENTS, &[&sse(delta("High tide")), &sse(finish())]);
        page.wait(100.0);
        assert_eq!(page.records, []);
        then(&mut page);
        page.records.remove(0).token_source.unwrap()
    };
    assert_eq!(
        source_after(&|page| page.give(Input::Counted(page.uncounted[0].clone(), Some((2, 0))))),
        "own"
    );
    assert_eq!(source_after(&|page| page.wait(15_000.0)), "estimate");
    assert_eq!(source_after(&|page| page.give(Input::PageHide)), "estimate");
}

#[test]
fn an_open_answer_is_aborted_when_the_page_goes_and_has_no_record_when_the_gauge_does() {
    for (input, outcomes) in [(Input::PageHide, vec![Outcome::Aborted]), (Input::Uninstall, vec![])] {
        let mut page = Page::new();
        let id = page.open(post("/chat", ASK));
        page.chunk(id, &sse(delta("Half")));
        page.give(input);
        assert!(page.recorder.is_idle());
        assert_eq!(Vec::from_iter(page.records.into_iter().map(|record| record.outcome)), outcomes);
    }
}
