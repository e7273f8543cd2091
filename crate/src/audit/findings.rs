//! One finding for each kind of fault, from all the checks, in the order in which to fix them.

use super::check::{Check, Ending, Observed, Trial};
use super::frames::Growth;
use super::profile::Blame;
use crate::record::Place;
use crate::report::text::duration;
use serde::Serialize;

const GROWS_WITH_HISTORY: &str = "grows-with-history";
const GROWS_WITH_LENGTH: &str = "grows-with-length";
const BLOCKED: &str = "main-thread-blocked";
const FELT_FREEZE_MS: f64 = 200.0;

/// What a record says of a page whose frames cost too much. Where their cost grows, the growth is the fault to name.
const SYMPTOMS: [&str; 3] = [BLOCKED, "dropped-frames", "render-lag"];
/// The findings that a CPU profile can explain.
const OF_CPU: [&str; 5] = [GROWS_WITH_HISTORY, GROWS_WITH_LENGTH, BLOCKED, "dropped-frames", "slow-input"];

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub kind: String,
    #[serde(rename = "where")]
    pub place: Place,
    /// From the check in which it was worst.
    pub evidence: String,
    pub advice: String,
    /// The checks that found it, the worst first.
    pub checks: Vec<String>,
    #[serde(flatten)]
    pub blame: Blame,
    #[serde(skip)]
    urgency: Urgency,
    #[serde(skip)]
    cost_ms: f64,
}

/// Findings of different kinds have no common unit, so they are ordered by this first, and then by their cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// The page stopped for good.
    Freeze,
    /// The text is late or jerky, whatever the reader does.
    Flow,
    /// The page fights what the reader does.
    Control,
    Looks,
}

impl Finding {
    pub fn wants_profile(&self) -> bool {
        OF_CPU.contains(&self.kind.as_str())
    }

    pub fn is_freeze(&self) -> bool {
        self.urgency == Urgency::Freeze
    }

    fn new(kind: &str, check: &Check, evidence: &str, advice: &str, cost_ms: f64) -> Self {
        let urgency = match kind {
            "slow-input" | "slow-stop" | "scroll-pulled" => Urgency::Control,
            "markup-flash" => Urgency::Looks,
            _ => Urgency::Flow,
        };
        Self {
            kind: kind.into(),
            place: Place::Page,
            evidence: format!("With {}: {evidence}", check.title),
            advice: advice.into(),
            checks: vec![check.name.clone()],
            blame: Blame::default(),
            urgency,
            cost_ms,
        }
    }
}

pub fn find(observed: &[Observed], checks: &[Check]) -> Vec<Finding> {
    let mut all: Vec<_> =
        observed.iter().zip(checks).flat_map(|(observed, check)| in_check(observed, check)).collect();
    // The checks that type, scroll and stop have no curve of their own, but meet the same growth.
    if checks.iter().any(|check| check.growth.is_some()) {
        let has_curve =
            |name: &String| checks.iter().any(|check| check.name == *name && check.frame_ms.is_some());
        all.retain(|it| it.is_freeze() || !SYMPTOMS.contains(&it.kind.as_str()) || has_curve(&it.checks[0]));
    }
    all.sort_by(|a, b| a.urgency.cmp(&b.urgency).then(b.cost_ms.total_cmp(&a.cost_ms)));

    let mut findings: Vec<Finding> = Vec::new();
    for found in all {
        match findings.iter_mut().find(|earlier| earlier.kind == found.kind) {
            Some(earlier) if earlier.checks.contains(&found.checks[0]) => {}
            Some(earlier) => earlier.checks.extend(found.checks),
            None => findings.push(found),
        }
    }
    for finding in findings.iter_mut().filter(|finding| finding.wants_profile()) {
        let worst = observed.iter().find(|check| check.name == finding.checks[0]);
        finding.blame =
            worst.and_then(|check| check.profile.as_ref()).map(|it| it.blame()).unwrap_or_default();
    }
    findings
}

fn in_check(observed: &Observed, check: &Check) -> Vec<Finding> {
    let mut findings = Vec::from_iter(check.growth.map(|growth| of_growth(check, growth)));
    if let Some(Ending::Froze(sentence)) = &check.ending {
        let advice = "Look for work that is repeated for every token, or a loop that does not end on unfinished \
                      Markdown. Render at most once a frame, and parse only the block that is growing.";
        findings.push(Finding {
            urgency: Urgency::Freeze,
            ..Finding::new(BLOCKED, check, sentence, advice, 0.0)
        });
    }
    for (index, answer) in observed.answers.iter().enumerate() {
        let is_on_empty_page = check.trial == Trial::History && index == 0;
        let of_records = || answer.records.iter().flat_map(|record| &record.findings);
        // A slow handler of key presses blocks the page too, and is one fault.
        let is_explained = (check.growth.is_some() && !is_on_empty_page)
            || of_records().any(|found| found.kind == "slow-input");
        for found in of_records() {
            if is_explained && SYMPTOMS.contains(&found.kind.as_str()) {
                continue;
            }
            let cost_ms = found.cost_ms.unwrap_or(0.0);
            let mut finding = Finding::new(&found.kind, check, &found.evidence, &found.advice, cost_ms);
            finding.place = found.place.clone();
            if is_on_empty_page {
                finding.evidence = format!("With a short answer in a new conversation: {}", found.evidence);
            }
            findings.push(finding);
        }
    }
    findings
}

fn of_growth(check: &Check, Growth { from, to, is_layout }: Growth) -> Finding {
    let (kind, whole, advice) = match (check.trial, is_layout) {
        (Trial::History, false) => (
            GROWS_WITH_HISTORY,
            "conversation",
            "Old messages render again for each new token. Memoise the message component, as with `React.memo`, and \
             give a finished message the same props each time. Keep the growing text in the last message's own state.",
        ),
        (Trial::History, true) => (
            GROWS_WITH_HISTORY,
            "conversation",
            "The browser styles and lays out old messages again for each new token. Give finished messages \
             `content-visibility: auto` and a `contain-intrinsic-size`, or render only those near the viewport.",
        ),
        (_, false) => (
            GROWS_WITH_LENGTH,
            "answer",
            "The whole answer is parsed and rendered again for each new token. Use a parser that appends as the text \
             comes, or split the Markdown into blocks and render only the last again.",
        ),
        (_, true) => (
            GROWS_WITH_LENGTH,
            "answer",
            "The browser styles and lays out the whole answer again for each new token. Keep the nodes that have not \
             changed, and append to them, instead of setting `innerHTML`.",
        ),
    };
    let mut evidence = format!(
        "A frame took {:.1} ms of CPU when the {whole} had {} tokens, and {:.1} ms at {}. \
         Style and layout took {:.1} and {:.1} ms of that.",
        from.ms, from.tokens, to.ms, to.tokens, from.layout_ms, to.layout_ms,
    );
    // A mean hides the worst frame, which gets no finding of its own.
    if let Some(longest) = check.longest_frame_ms.filter(|&ms| ms >= FELT_FREEZE_MS) {
        evidence += &format!(" At worst, the page froze for {}.", duration(longest));
    }
    // As a cost over the whole answer, so that it can be set against the time for which other findings held text back.
    let cost_ms = check.frozen_ms.unwrap_or(0.0) + (to.ms - from.ms) * 60.0;
    Finding::new(kind, check, &evidence, advice, cost_ms)
}
