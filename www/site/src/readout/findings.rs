//! What the kit blames, and how to cure it.

use crate::format::duration;
use leptos::prelude::*;
use streamgauge::record::{Basis, Delivery, Finding, GaugeRecord, Outcome, Place};

/// A request in one word: how it failed, else how the path delivered it.
pub fn verdict_word(record: &GaugeRecord) -> &str {
    if record.outcome == Outcome::Complete { record.delivery.as_str() } else { record.outcome.as_str() }
}

pub fn verdict(record: &GaugeRecord) -> AnyView {
    let word = verdict_word(record);
    let tone = match word {
        "smooth" => "good",
        "buffered" => "warn",
        "error" | "truncated" => "bad",
        _ => "",
    };
    view! { <span class=format!("badge {tone}")>{word.to_owned()}</span> }.into_any()
}

pub fn findings(record: Option<&GaugeRecord>) -> AnyView {
    let Some(record) = record else {
        return view! { <p class="quiet">"Judged once the answer is complete."</p> }.into_any();
    };
    let error = record.error.clone().map(|error| view! { <p class="notice bad">{error}</p> });
    let nothing = record.findings.is_empty().then_some(match record.delivery {
        Delivery::Smooth => "Nothing held the text back: it arrived as it was made.",
        _ => "None. This stream says too little about its path to judge it.",
    });
    view! {
        {error}
        {nothing.map(|text| view! { <p class="quiet">{text}</p> })}
        {record.findings.iter().map(finding).collect_view()}
    }
    .into_any()
}

fn finding(finding: &Finding) -> AnyView {
    let clock = match finding.place {
        Place::Source => "sent",
        Place::Page => "visible",
        _ => "arrived",
    };
    let basis = if finding.basis == Basis::Measured { "measured" } else { "inferred" };
    let cost = finding.cost_ms.map(|ms| format!(", cost {}", duration(ms))).unwrap_or_default();
    view! {
        <article class=format!("finding {clock}")>
            <h4>
                <code>{finding.kind.clone()}</code>" "
                <span>{format!("in the {}, {basis}{cost}", finding.place)}</span>
            </h4>
            <p>{with_code(&finding.evidence)}</p>
            <p><b>"Fix: "</b>{with_code(&finding.advice)}</p>
        </article>
    }
    .into_any()
}

/// Advice puts settings between backticks.
fn with_code(text: &str) -> Vec<AnyView> {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(piece).collect()
}
