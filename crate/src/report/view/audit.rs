//! An audit: what to fix first, each finding with its code, and then the figures of every check.

use super::{Advice, Block, Cell, Chart, Code, Document, Section, comparison, facts};
use crate::audit::{Audit, Blame, Check, Ending, Examination, Finding, Trial};
use crate::report::Tone;
use crate::report::text::{capitalized, count, counted, duration, or_dash, percent};
use crate::report::verdict::fault;

const METHOD: &str = "The cost of a frame is the main thread's CPU time while the text streamed, divided by the frames \
    in which the page changed. It includes streamgauge's own share. At 60 frames a second a frame has 16.7 ms, and a \
    phone is several times slower than this machine. Each check ran once, in a new tab.";

/// A plot can tell this many lines apart.
const MOST_LINES: usize = 3;

impl Document {
    pub fn of_audit(audit: &Audit) -> Self {
        let Audit { build, baseline, overview, .. } = audit;
        let comparison = overview.baseline.as_ref().map(|(_, comparison)| comparison);
        let ratios = comparison.map_or(&[][..], |comparison| &comparison.budgets);
        let advice = build.findings.iter().map(|finding| Block::Advice(advice(finding, build)));
        let mut sections = vec![
            facts::targets(&overview.groups, ratios),
            Section::new("What to fix", advice)
                .noting("In this order. Each has the evidence from its worst check."),
            frame_costs(build, baseline.as_ref()),
            Section::new("Each check", [checks(build)])
                .noting("A dash marks what the check does not try, or could not measure."),
        ];
        sections.extend(baseline.iter().map(|it| Section::new("Each check, in the baseline", [checks(it)])));
        // Both builds got the same prompts, so a probe's caveats about unlike runs do not apply.
        sections.extend(comparison.map(|it| {
            let table = comparison::table_of_checks(it, ["Baseline", "This build"]);
            let note = format!(
                "These rest on {} of this build, from all the checks. More checks make the intervals narrower.",
                counted(it.b.turns, "answer")
            );
            Section::new("This build against the baseline", [table, Block::Note(note)])
        }));
        let conditions = overview.about.conditions.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let baseline_title = ("Baseline", overview.about.baseline_title.clone());
        let profiles = ("CPU profiles", audit.profiles.join(", "));
        let facts = Block::facts(conditions.chain([baseline_title, profiles, ("Method", METHOD.to_owned())]));
        sections.push(Section::new("How this was measured", [facts]).for_page());
        Self { verdict: audit.verdict().clone(), sections, ..Self::headed_by(overview) }
    }
}

fn advice(finding: &Finding, examination: &Examination) -> Advice {
    let Blame { code, libraries, .. } = &finding.blame;
    let own = code.iter().map(|it| Code {
        name: it.name.clone(),
        location: format!("{}:{}", it.file, it.line),
        ms: it.ms,
    });
    let borrowed =
        libraries.iter().map(|it| Code { name: it.name.clone(), location: "library".into(), ms: it.ms });
    let of = examination.checks.len();
    Advice {
        heading: capitalized(fault(finding)),
        kind: finding.kind.clone(),
        place: Some(finding.place.clone()),
        extent: format!("in {} of {of} checks: {}", finding.checks.len(), finding.checks.join(", ")),
        evidence: finding.evidence.clone() + &of_profile(&finding.blame),
        fix: finding.advice.clone(),
        code: own.chain(borrowed).collect(),
    }
}

fn of_profile(blame: &Blame) -> String {
    let Some(profile) = &blame.profile else { return String::new() };
    let layout =
        blame.style_and_layout_share.map(|share| format!(", {} of it in style and layout", percent(share)));
    let unmapped = if blame.is_mapped { "" } else { " Serve source maps to get your own names and files." };
    format!(
        " A second run, saved in `{profile}`, kept the page busy for {}{}.{unmapped}",
        duration(blame.busy_ms),
        layout.unwrap_or_default()
    )
}

fn frame_costs(build: &Examination, baseline: Option<&Examination>) -> Section {
    let line = |name: String, check: &Check| {
        (name, check.frame_costs.iter().map(|point| (point.tokens, point.ms)).collect())
    };
    let plot = |trial: Trial, x: &str| {
        let mut checks =
            Vec::from_iter(build.checks.iter().filter(|it| it.trial == trial && it.frame_ms.is_some()));
        checks.sort_by(|a, b| b.frame_ms.unwrap_or(0.0).total_cmp(&a.frame_ms.unwrap_or(0.0)));
        let earlier = baseline.and_then(|it| {
            it.checks.iter().find(|check| Some(&check.name) == checks.first().map(|it| &it.name))
        });
        let lines: Vec<_> = match earlier {
            Some(earlier) => {
                vec![line(checks[0].name.clone(), checks[0]), line("the baseline".into(), earlier)]
            }
            None => checks.iter().take(MOST_LINES).map(|check| line(check.name.clone(), check)).collect(),
        };
        Vec::from_iter(Chart::of_times(&format!("CPU time, by {x}"), &lines).map(Block::Chart))
    };
    let mut columns = vec![
        ("As an answer gets longer".to_owned(), plot(Trial::Workload, "tokens of the answer")),
        ("As the conversation gets longer".to_owned(), plot(Trial::History, "tokens before the answer")),
    ];
    columns.retain(|(_, blocks)| !blocks.is_empty());
    Section::new("The cost of a frame", [Block::Columns(columns)])
        .noting(
            "A level line is healthy. Each point stands in the middle of the stretch that it is the mean of, so the line \
             of a page that fell far behind ends early. Only the costliest kinds of answer are drawn.",
        )
        .for_page()
}

fn checks(examination: &Examination) -> Block {
    let header = [
        "Check",
        "Result",
        "Frame cost",
        "Longest frame",
        "Slowest input",
        "Stop",
        "Scroll pulls",
        "Markdown flash",
    ];
    let row = |check: &Check| {
        let has_finding = examination.findings.iter().any(|finding| finding.checks.contains(&check.name));
        let (tone, word) = match &check.ending {
            Some(Ending::Froze(_)) => (Tone::Bad, "froze"),
            Some(Ending::Failed(_)) => (Tone::Bad, "failed"),
            Some(Ending::Skipped(_)) => (Tone::Plain, "left out"),
            None if has_finding => (Tone::Warn, "finding"),
            None if check.is_slow => (Tone::Warn, "slow"),
            None => (Tone::Good, "fine"),
        };
        let figures = [
            or_dash(check.frame_ms, |ms| format!("{ms:.1} ms")),
            or_dash(check.longest_frame_ms, duration),
            or_dash(check.input_latency_ms, duration),
            or_dash(check.stop_ms, duration),
            or_dash(check.scroll_pulls, count),
            or_dash(check.markup_ms, duration),
        ];
        [Cell::Text(check.name.clone()), Cell::Badge(tone, word)].into_iter().chain(figures.map(Cell::Text))
    };
    Block::table("checks", header, 2..header.len(), examination.checks.iter().map(row))
}
