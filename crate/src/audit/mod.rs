//! The judgement of `streamgauge audit`. The command drives the browser, and hands over what each check observed.

mod answers;
mod check;
mod examination;
mod findings;
mod frames;
mod gate;
mod profile;

pub use answers::{is_one_message, is_simulated};
pub use check::{Answer, Check, Ending, Observed, Trial};
pub use examination::Examination;
pub use findings::Finding;
pub use frames::{Point, Sample};
pub use profile::{Blame, Function, Library, Node, Profile};

use crate::report::{About, AuditEvidence, Error, Options, Overview, Run, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Debug, Default, Deserialize)]
pub struct Build {
    /// Its address.
    pub title: String,
    pub observed: Vec<Observed>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Facts {
    pub build: Build,
    pub baseline: Option<Build>,
    /// Why the audit ended early.
    pub failure: Option<String>,
    /// Names and values, such as the browser's version.
    pub conditions: Vec<(String, String)>,
}

pub struct Audit {
    pub(crate) build: Examination,
    pub(crate) baseline: Option<Examination>,
    /// Of the records, for the targets and the default gate.
    pub(crate) overview: Overview,
    /// The files of the CPU profiles.
    pub(crate) profiles: Vec<String>,
    verdict: Verdict,
}

impl Audit {
    /// `run` is empty, and has the targets.
    pub fn of(facts: Facts, run: Run) -> Result<Self, Error> {
        let filled = |mut run: Run, build: &Build| {
            run.pool_loads();
            build.observed.iter().flat_map(Observed::records).try_for_each(|record| run.add(record))?;
            Ok::<_, Error>(run)
        };
        let is_gate = run.has_targets() || facts.baseline.is_some();
        let ungrouped = Options { group_by: Some(Vec::new()), ..Options::default() };
        let earlier = facts.baseline.as_ref().map(|it| filled(Run::new(&ungrouped)?, it)).transpose()?;
        let mut about = About::titled(&facts.build.title);
        about.conditions = facts.conditions;
        about.baseline_title = facts.baseline.as_ref().map(|it| it.title.clone()).unwrap_or_default();
        let overview = Overview::against(&filled(run, &facts.build)?, earlier.as_ref(), about)?;

        let build = Examination::of(&facts.build.observed);
        let baseline = facts.baseline.map(|it| Examination::of(&it.observed));
        let verdict = Verdict::of_audit(&AuditEvidence {
            build: &build,
            baseline: baseline.as_ref(),
            failure: facts.failure.as_deref(),
            gate: is_gate.then(|| overview.verdict()),
        });
        let profiles = facts.build.observed.into_iter().filter_map(|it| Some(it.profile?.saved_as)).collect();
        Ok(Self { build, baseline, overview, profiles, verdict })
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// What `audit --format json` prints.
    pub fn to_json(&self) -> Value {
        json!({
            "outcome": self.verdict.outcome,
            "verdict": self.verdict.statements.join(" "),
            "reasons": self.verdict.reasons,
            "findings": self.build.findings,
            "checks": self.build.checks,
            "profiles": self.profiles,
            "baseline": self.baseline,
        })
    }
}
