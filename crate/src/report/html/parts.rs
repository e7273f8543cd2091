//! The stages and a finding, as HTML. No style is inline, so that a page with a strict CSP can show them.

use super::assessment::cause;
use super::text::{duration, escaped, with_code};
use super::{Bound, Stage, Wait};
use crate::record::{Basis, Finding, Place};

/// The wait as one bar, and a legend with the figures.
pub fn stages(wait: &Wait) -> String {
    let entries = wait.parts.iter().map(|part| {
        let (class, name, meaning) = (class(part.stage), part.stage.name(), part.stage.meaning());
        format!(
            r#"<li class="{class}"><span>{name}</span> <b>{}</b> <small>{meaning}</small></li>"#,
            part.figure()
        )
    });
    format!(r#"<div class="stages">{}<ul>{}</ul></div>"#, bar(wait, 0.0), entries.collect::<String>())
}

/// The bar's full width stands for `scale_ms`, or for the wait if that is longer.
pub(super) fn bar(wait: &Wait, scale_ms: f64) -> String {
    let scale = wait.parts.iter().map(|part| part.ms).sum::<f64>().max(scale_ms);
    let mut x = 0.0;
    let mut bar = String::from(r#"<svg class="bar" aria-hidden="true">"#);
    for part in wait.parts.iter().filter(|part| part.ms > 0.0) {
        let (class, width) = (class(part.stage), part.ms / scale * 100.0);
        let loose = if part.bound == Bound::AtMost { " at-most" } else { "" };
        bar += &format!(r#"<rect class="{class}{loose}" x="{x:.2}%" width="{width:.2}%" height="100%"/>"#);
        x += width;
    }
    bar + "</svg>"
}

fn class(stage: Stage) -> &'static str {
    match stage {
        Stage::BeforeRequest => "in-submit",
        Stage::Source | Stage::SourceAndPath => "in-source",
        Stage::Reasoning => "in-reasoning",
        Stage::Path => "in-path",
        Stage::AfterArrival => "in-page",
        Stage::Undivided => "in-all",
    }
}

/// What happened, the evidence and the fix.
pub fn finding(finding: &Finding) -> String {
    let basis = if finding.basis == Basis::Measured { "measured" } else { "inferred" };
    let cost = finding.cost_ms.map(|ms| format!(", cost {}", duration(ms))).unwrap_or_default();
    article(&finding.kind, &finding.place, [&format!("{basis}{cost}"), &finding.evidence, &finding.advice])
}

/// `extent` is plain text that says how much it cost.
pub(super) fn article(kind: &str, place: &Place, [extent, evidence, advice]: [&str; 3]) -> String {
    let class = match place {
        Place::Source => "in-source",
        Place::Path => "in-path",
        Place::Page => "in-page",
        _ => "in-all",
    };
    let (initial, rest) = cause(kind, place).split_at(1);
    format!(
        r#"<article class="finding {class}"><h3>{}{rest}</h3><p class="about"><code>{}</code> in the {}, {}</p><p>{}</p><p class="fix"><b>Fix:</b> {}</p></article>"#,
        initial.to_uppercase(),
        escaped(kind),
        escaped(place.as_str()),
        escaped(extent),
        with_code(evidence),
        with_code(advice),
    )
}
