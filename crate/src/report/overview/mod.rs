//! What a report says of a whole log, before any surface spells it. All groups are taken together.

mod about;
mod cohorts;
mod days;
mod periods;
mod portrait;
mod readers;
mod sample;

pub use about::{About, Ending, Picture};
pub(super) use cohorts::{Cohort, Difference, GROWING, SERIES, Split};
pub(super) use days::Day;
pub(super) use periods::Periods;
pub use portrait::Portrait;
pub(super) use readers::{Figure, Readers};
pub(super) use sample::{Sample, SamplePlace};

use super::request::{sort_by_start, turns};
use super::verdict::Evidence;
use super::{Comparison, Error, Group, Run, Verdict};
use serde_json::{Value, json};

/// A log's figures and its verdict.
pub struct Overview {
    pub(super) about: About,
    /// In words, which records the options keep.
    pub(super) selection: Option<String>,
    pub(super) groups: Vec<Group>,
    pub(super) portrait: Portrait,
    pub(super) baseline: Option<(Portrait, Comparison)>,
    pub(super) periods: Option<Periods>,
    /// By release, browser and page.
    pub(super) splits: Vec<Split>,
    /// By the turn's number, and by the page's size.
    pub(super) growth: Vec<Split>,
    verdict: Verdict,
}

impl Overview {
    /// To draw turns, the run must [`Run::keep_sample`].
    pub fn of(run: &Run, about: About) -> Result<Self, Error> {
        Self::against(run, None, about)
    }

    /// With a baseline, the verdict also has the run's ratio targets, or else the default gate.
    pub fn against(run: &Run, baseline: Option<&Run>, about: About) -> Result<Self, Error> {
        if baseline.is_none() {
            run.targets.refuse_ratios()?;
        }
        let (own_targets, ratios) = run.targets.split();
        let members = run.groups()?;
        let groups = run.summarize_groups(&members, &own_targets)?;
        let mut requests: Vec<_> = members.into_iter().flat_map(|group| group.requests).collect();
        sort_by_start(&mut requests);
        let portrait = Portrait::of_requests(run, &requests, &groups, &about);
        let compared = |earlier: &Run| {
            let portrait = Portrait::of(earlier, &about.baseline_title, about.baseline_pictures.clone())?;
            Ok::<_, Error>((portrait, earlier.compare_by(run, &ratios)?))
        };
        let baseline = baseline.map(compared).transpose()?;
        let wait = portrait.readers.wait;
        // A probe that runs past midnight has no two periods.
        let periods =
            about.ending.is_none().then(|| Periods::of(&run.requests_before(), &requests, wait)).flatten();
        let verdict = Verdict::of(&Evidence {
            periods: periods.as_ref(),
            portrait: &portrait,
            groups: &groups,
            has_targets: !own_targets.is_empty(),
            min_measured: own_targets.min_measured,
            baseline: baseline.as_ref().map(|(_, comparison)| comparison),
            ending: about.ending.as_ref(),
        });
        let turns = turns(&requests);
        // Only the page that draws a sample has room for these, and a large log takes seconds over them.
        let is_drawn = run.sample.is_some();
        Ok(Self {
            periods,
            splits: if is_drawn { Split::by_traits(&turns, wait) } else { Vec::new() },
            growth: if is_drawn { Split::by_growth(&turns) } else { Vec::new() },
            selection: run.selection(),
            about,
            groups,
            portrait,
            baseline,
            verdict,
        })
    }

    /// As [`Run::summarize`] gives them.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// What `probe --format json` prints.
    pub fn to_json(&self) -> Value {
        let mut findings = json!(self.portrait.costs);
        // Only an audit has a profile to name code from, but both commands print findings of one shape.
        for finding in findings.as_array_mut().into_iter().flatten() {
            finding["code"] = json!([]);
        }
        json!({
            "outcome": self.verdict.outcome,
            "verdict": self.verdict.statements.join(" "),
            "reasons": self.verdict.reasons,
            "unclear": self.verdict.runs_needed.is_some(),
            "runs_needed": self.verdict.runs_needed,
            "title": self.about.title,
            "findings": findings,
            "summary": self.groups.first(),
            "comparison": self.baseline.as_ref().map(|(_, comparison)| comparison),
        })
    }
}
