use crate::{requests, sample, summary_document};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};
use streamgauge::report::{Detail, Document, Options, compare};

#[test]
fn every_report_states_what_its_figures_rest_on() {
    let comparison = compare(&sample(), &sample()).unwrap();
    for document in [
        summary_document(&sample(), &Options::default(), Detail::All),
        Document::of_comparison(&comparison, ["a", "b"], Detail::All),
    ] {
        for text in [document.to_text(), document.to_markdown()] {
            for wanted in [
                "1 prompt; median input 1200",
                "5, of which 1 failed",
                "Concurrency",
                "usage (3)",
                "Times count from the request",
            ] {
                assert!(text.contains(wanted), "{wanted} is not in {text}");
            }
        }
    }
}

#[test]
fn a_comparison_names_the_side_that_is_empty() {
    let comparison = compare(&[], &sample()).unwrap();
    let text = Document::of_comparison(&comparison, ["last week", "this week"], Detail::All).to_text();
    assert!(text.contains("=\nThere is nothing to compare: \"last week\" has no requests.\n"), "{text}");
    let verdict = streamgauge::report::Verdict::of_comparison(&comparison, ["last week", "this week"]);
    assert_eq!(verdict.outcome.exit_code(), 2);
}

#[test]
fn a_logs_own_words_stay_text() {
    const MODEL: &str = "a\u{1b}[2J\u{9b}\u{202e}\n# <b>_x_</b> | ![i](u) `c` **d**";
    let records = requests(1, |_, record| record.model = Some(MODEL.into()));
    let document = summary_document(&records, &Options::default(), Detail::Headlines);
    let shown = r"a\u001b[2J\u009b\u202e\u000a# <b>_x_</b> | ![i](u) `c` **d**";
    assert!(document.to_text().contains(shown));

    let markdown = document.to_markdown();
    let mut events = Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES)
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H3, .. })))
        .skip(1);
    let heading: String = events
        .by_ref()
        .map_while(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None })
        .collect();
    assert!(heading.contains(shown), "{heading}");
    assert!(events.any(|event| matches!(event, Event::Start(Tag::Table(columns)) if columns.len() == 8)));
}
