//! Truth against verdict.

use crate::stream::Stream;
use std::fmt::{Display, Formatter, Result};
use streamgauge::diagnosis::{BUFFER_KINDS as KINDS, Diagnosis};
use streamgauge::record::{Basis, Delivery, Place};

const MIN_EVENTS: usize = 30;
pub const MIN_COST_MS: f64 = 300.0;

pub struct Case {
    truth: &'static str,
    /// The buffer's kind, or else the delivery.
    pub verdict: String,
    pub blames_path: bool,
    pub busy: bool,
    events: usize,
    transport: String,
    cost_ms: f64,
    reported_cost: Option<(Basis, f64)>,
}

impl Case {
    pub fn new(stream: &Stream, diagnosis: &Diagnosis) -> Self {
        let finding = diagnosis.findings.iter().find(|finding| finding.place == Place::Path);
        assert_eq!(finding.is_some(), diagnosis.delivery == Delivery::Buffered);
        Self {
            truth: stream.kind,
            verdict: finding.map_or(diagnosis.delivery.to_string(), |finding| finding.kind.clone()),
            blames_path: finding.is_some(),
            busy: stream.busy,
            events: stream.events,
            transport: stream.trace.transport.to_string(),
            cost_ms: stream.cost_ms,
            reported_cost: finding.and_then(|finding| Some((finding.basis.clone(), finding.cost_ms?))),
        }
    }

    pub fn is_unbuffered(&self) -> bool {
        self.truth == "none"
    }

    pub fn is_costly(&self) -> bool {
        self.cost_ms >= MIN_COST_MS
    }

    /// Long enough, and on a page calm enough, for the kind to show.
    pub fn is_plain_to_see(&self) -> bool {
        self.is_costly() && self.events >= MIN_EVENTS && !self.busy
    }

    pub fn is_called_buffered(&self) -> bool {
        self.blames_path
    }

    pub fn has_right_kind(&self) -> bool {
        self.verdict == self.truth
    }

    pub fn is_wrong(&self) -> bool {
        if self.is_unbuffered() {
            self.verdict != "smooth"
        } else {
            (self.is_costly() && !self.blames_path) || (self.is_plain_to_see() && !self.has_right_kind())
        }
    }
}

pub struct Table(pub Vec<Case>);

impl Table {
    pub fn count(&self, among: impl Fn(&Case) -> bool) -> usize {
        self.0.iter().filter(|case| among(case)).count()
    }

    pub fn share(&self, among: impl Fn(&Case) -> bool, counts: impl Fn(&Case) -> bool) -> f64 {
        self.count(|case| among(case) && counts(case)) as f64 / self.count(among) as f64
    }

    fn write_confusion(&self, out: &mut Formatter) -> Result {
        let verdicts = [&KINDS[..], &["smooth", "unknown"]].concat();
        writeln!(out, "| Truth | {} |\n|---|{}", verdicts.join(" | "), "--:|".repeat(verdicts.len()))?;
        for truth in KINDS.into_iter().chain(["none"]) {
            write!(out, "| {truth} |")?;
            for verdict in &verdicts {
                let in_row =
                    |case: &Case| case.truth == truth && (case.is_plain_to_see() || case.is_unbuffered());
                write!(out, " {} |", self.count(|case| in_row(case) && case.verdict == *verdict))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_groups(&self, out: &mut Formatter) -> Result {
        writeln!(
            out,
            "| Streams | Count | Called buffered | Right kind | Smooth | Unknown |\n|---|--:|--:|--:|--:|--:|"
        )?;
        let mut row = |name: &str, among: &dyn Fn(&Case) -> bool| {
            let percent =
                |counts: &dyn Fn(&Case) -> bool| format!("{:.2}%", self.share(among, counts) * 100.0);
            let buffered = self.count(|case| among(case) && !case.is_unbuffered()) > 0;
            writeln!(
                out,
                "| {name} | {} | {} | {} | {} | {} |",
                self.count(among),
                percent(&Case::is_called_buffered),
                if buffered { percent(&Case::has_right_kind) } else { String::new() },
                percent(&|case| case.verdict == "smooth"),
                percent(&|case| case.verdict == "unknown")
            )
        };
        row("All held 300 ms or more", &Case::is_costly)?;
        row("Held as long, 30 events or more, calm page", &Case::is_plain_to_see)?;
        for transport in ["fetch", "xhr", "eventsource"] {
            row(&format!("… by {transport}"), &|case| {
                case.is_plain_to_see() && case.transport == transport
            })?;
        }
        let costly =
            |case: &Case, events: std::ops::Range<usize>| case.is_costly() && events.contains(&case.events);
        row("Held as long, on a busy page", &|case| costly(case, MIN_EVENTS..usize::MAX) && case.busy)?;
        row("Held as long, under 30 events", &|case| costly(case, 1..MIN_EVENTS))?;
        row("Held as long, plain text", &|case| costly(case, 0..1))?;
        row("Held under 300 ms", &|case| !case.is_unbuffered() && !case.is_costly())?;
        row("Unbuffered", &Case::is_unbuffered)?;
        row("… on a busy page", &|case| case.is_unbuffered() && case.busy)
    }

    fn write_costs(&self, out: &mut Formatter) -> Result {
        writeln!(out, "| Reported cost ÷ true cost | p10 | p50 | p90 |\n|---|--:|--:|--:|")?;
        let rows = [
            ("measured", Basis::Measured, &KINDS[..]),
            ("inferred, whole-body", Basis::Inferred, &KINDS[..1]),
            ("inferred, other kinds", Basis::Inferred, &KINDS[1..]),
        ];
        for (name, basis, kinds) in rows {
            let cases =
                self.0.iter().filter(|case| case.is_plain_to_see() && kinds.contains(&case.verdict.as_str()));
            let ratio = |case: &Case| {
                case.reported_cost.as_ref().filter(|c| c.0 == basis).map(|c| c.1 / case.cost_ms)
            };
            let mut ratios: Vec<f64> = cases.filter_map(ratio).collect();
            ratios.sort_by(f64::total_cmp);
            let [low, middle, high] = [1, 5, 9].map(|tenths| ratios[ratios.len() * tenths / 10]);
            writeln!(out, "| {name} | {low:.2} | {middle:.2} | {high:.2} |")?;
        }
        Ok(())
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.write_confusion(out)?;
        writeln!(out)?;
        self.write_groups(out)?;
        writeln!(out)?;
        self.write_costs(out)?;
        let slight = |case: &Case| !case.is_unbuffered() && case.cost_ms < 100.0;
        let overstated =
            self.share(slight, |case| case.reported_cost.as_ref().is_some_and(|c| c.1 >= MIN_COST_MS));
        writeln!(
            out,
            "\nOf buffers that cost under 100 ms, {:.1}% are said to cost 300 ms or more.",
            overstated * 100.0
        )
    }
}
