use crate::support::*;
use streamgauge::audit::{Audit, Build, Ending, Facts, Node, Observed, Profile};
use streamgauge::report::{Document, Options, Outcome, Run, Tone};

fn audit(build: Observed, baseline: Option<Observed>, options: &Options) -> Audit {
    let of = |observed| Build { title: "http://a.test/".into(), observed: vec![observed] };
    Audit::of(
        Facts { build: of(build), baseline: baseline.map(of), ..Facts::default() },
        Run::new(options).unwrap(),
    )
    .unwrap()
}

fn healthy() -> Observed {
    workload(|_| (3.0, 1.0, 1.0))
}

fn growing() -> Observed {
    workload(|share| (3.0 + 60.0 * share, 1.0, 1.0))
}

fn ended(ending: fn(String) -> Ending) -> Observed {
    Observed { ending: Some(ending("The cause.".into())), ..healthy() }
}

#[test]
fn with_no_gate_it_passes_whatever_it_finds_but_is_green_only_if_all_was_fine() {
    for (observed, outcome, tone, sentence) in [
        (healthy(), Outcome::Passed, Tone::Good, "1 check found no fault."),
        (growing(), Outcome::Passed, Tone::Warn, "Fix this first: the page slowed as the answer grew."),
        (ended(Ending::Froze), Outcome::Passed, Tone::Bad, "Fix this first: the page froze."),
        (ended(Ending::Skipped), Outcome::Passed, Tone::Plain, "0 checks found no fault."),
        (ended(Ending::Failed), Outcome::Incomplete, Tone::Bad, "The check with table failed: The cause."),
    ] {
        let audit = audit(observed, None, &Options::default());
        let verdict = audit.verdict();
        assert_eq!((verdict.outcome, verdict.tone, verdict.sentence()), (outcome, tone, sentence));
        let document = Document::of_audit(&audit);
        for text in [document.to_text(), document.to_markdown(), document.to_html()] {
            assert!(text.contains(sentence) && !text.to_lowercase().contains("passed"), "{text}");
        }
    }
}

#[test]
fn the_report_names_the_code_as_text_and_plots_the_cost() {
    let slow = Node { ms: 80.0, name: "<Message>".into(), file: "a.jsx".into(), line: 7, ..Node::default() };
    let profile = Some(Profile { nodes: vec![slow], ..Profile::default() });
    let document = Document::of_audit(&audit(Observed { profile, ..growing() }, None, &Options::default()));
    let (page, comment) = (document.to_html(), document.to_markdown());
    assert!(page.contains("&lt;Message&gt;") && page.contains("by tokens of the answer"), "{page}");
    assert!(
        comment.contains("`<Message>` (a.jsx:7): 80 ms") && comment.contains("Serve source maps"),
        "{comment}"
    );
}

#[test]
fn a_baseline_fails_only_what_got_worse() {
    for (build, baseline, outcome) in [
        (growing(), healthy(), Outcome::Failed),
        (ended(Ending::Froze), healthy(), Outcome::Failed),
        (growing(), growing(), Outcome::Passed),
        (healthy(), growing(), Outcome::Passed),
        (healthy(), ended(Ending::Failed), Outcome::Incomplete),
    ] {
        let audit = audit(build, Some(baseline), &Options::default());
        assert_eq!(audit.verdict().outcome, outcome, "{:?}", audit.verdict());
    }
}

#[test]
fn a_target_is_held_to_the_records() {
    let outcome = |limit| {
        audit(healthy(), None, &Options::default().target("perceived_ms.max", limit)).verdict().outcome
    };
    assert_eq!((outcome(400.0), outcome(300.0)), (Outcome::Passed, Outcome::Failed));
}
