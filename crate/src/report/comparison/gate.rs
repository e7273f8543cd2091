//! The default gate: is run B worse than run A in what a build can change?
//!
//! A real model's first token varies by more than most regressions. The page's own times do not, so they are judged
//! apart from the whole wait, and every check fails only on evidence beyond chance.

use super::readings::{OFFSET_MS, Readings};
use crate::report::Metric;
use crate::report::chance;
use crate::report::conditions::{count_turns, failed_turns, share};
use crate::report::fields::Field;
use crate::report::request::{Ending, Request};
use crate::report::text::{duration, percent};
use serde::Serialize;

/// How often identical builds may fail by chance on the whole wait, which needs the most runs,
const FALSE_ALARMS_OF_WAIT: f64 = 0.003;
/// and on any of the other checks, or on any ratio target. They share it equally. Together that is under 1%.
pub(in crate::report) const FALSE_ALARMS: f64 = 0.005;
/// A check holds once a rise beyond its tolerance would give such figures less often than this.
pub(in crate::report) const DOUBT: f64 = 0.05;
/// The rise in the share of failed turns that is tolerated.
const TOLERATED_FAILURES: f64 = 0.01;

const FAILURE_RATE: &str = "failure_rate";
const AFTER_ARRIVAL: &str = "after_arrival_ms";

/// A figure is worse only if it rose by more than both of these.
#[derive(Clone, Copy)]
struct Tolerance {
    share: f64,
    ms: f64,
}

const WAIT: Tolerance = Tolerance { share: 0.1, ms: 50.0 };
/// An answer's worst moment varies more than its start does.
const WORST_MOMENT: Tolerance = Tolerance { share: 0.25, ms: 100.0 };

const TIMES: [(Field, &str, Tolerance); 6] = [
    (Field::TURN_ANSWER, "the wait for the answer proper", WAIT),
    (Field::LONGEST_FRAME, "the longest freeze", WORST_MOMENT),
    (Field::FROZEN, "the time that the page was frozen", WORST_MOMENT),
    (Field::INPUT_LATENCY, "the slowest key press or click", WORST_MOMENT),
    (Field::LONGEST_GAP, "the longest pause in the text", WORST_MOMENT),
    (Field::RENDER_LAG, "the lag from arrival to screen", WORST_MOMENT),
];

/// One of the things that the default gate judges.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Check {
    /// A metric's name, `after_arrival_ms` or `failure_rate`.
    pub metric: String,
    /// What it is, in words.
    pub name: String,
    /// The median of run A, or its share of failed turns.
    pub a: f64,
    pub b: f64,
    /// The most that is tolerated in run B.
    pub limit: f64,
    /// Of the change in milliseconds, at 95%.
    pub interval: Option<(f64, f64)>,
    /// Whether answers to the same prompt were compared with each other.
    pub paired: bool,
    pub status: CheckStatus,
    /// If it is unclear: about how many runs of each build could tell.
    pub runs_needed: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum CheckStatus {
    /// A rise beyond the limit is ruled out.
    Held,
    /// It rose beyond the limit, and beyond chance.
    Worse,
    Unclear,
}

impl Check {
    /// Whether it is the whole wait for the first text, without which the runs cannot be compared.
    pub fn is_wait(&self) -> bool {
        [Field::PERCEIVED, Field::FIRST_VISIBLE].iter().any(|field| Metric(*field).name() == self.metric)
    }

    /// It fell by more than is tolerated as a rise, at 95%.
    pub(in crate::report) fn is_better(&self) -> bool {
        self.interval.is_some_and(|(_, highest)| highest < self.a - self.limit)
    }

    /// Where to look if it is worse. The whole wait's advice holds only if no other check is worse.
    pub(in crate::report) fn advice(&self) -> &'static str {
        let is = |field| Metric(field).name() == self.metric;
        match self.metric.as_str() {
            FAILURE_RATE => "Find the failed requests in the backend's log.",
            AFTER_ARRIVAL => {
                "Look for a new debounce, fade or slow render between the stream and the first text."
            }
            _ if self.is_wait() => {
                "The page's own times were not shown to be worse, so look first at the backend and the path. \
                 The command \"streamgauge path\" finds a buffer, and a Server-Timing header times the backend."
            }
            _ if is(Field::INPUT_DELAY) => {
                "Look for new work that the page awaits between Enter and the request, and send the request first."
            }
            _ if is(Field::TURN_ANSWER) => "Look for a new or slower tool call or retry before the answer.",
            _ if is(Field::LONGEST_GAP) => {
                "Look for a new buffer with \"streamgauge path\", and for slow rendering with \"streamgauge audit\"."
            }
            _ => "Run \"streamgauge audit\" on this build: it names the code that keeps the page busy.",
        }
    }

    pub fn spell(&self, value: f64) -> String {
        if self.metric == FAILURE_RATE { percent(value) } else { duration(value) }
    }

    /// Such as "the longest freeze went from 200 ms to 600 ms".
    pub fn in_words(&self) -> String {
        format!("{} went from {} to {}", self.name, self.spell(self.a), self.spell(self.b))
    }

    /// Such as "+180 ms to +215 ms".
    pub fn interval_in_words(&self) -> Option<String> {
        let signed = |ms: f64| format!("{}{}", if ms < -0.5 { "−" } else { "+" }, duration(ms.abs()));
        self.interval.map(|(low, high)| format!("{} to {}", signed(low), signed(high)))
    }
}

/// The checks that both runs have figures for, the whole wait first.
pub(super) fn checks(a: &[&Request], b: &[&Request]) -> Vec<Check> {
    let of_field =
        |field, name, tolerance| (Metric(field).name(), name, tolerance, Readings::of(a, b, Metric(field)));
    let mut wait = of_field(Field::PERCEIVED, "the wait from Enter to the first text", WAIT);
    if wait.3.medians().is_none() {
        wait = of_field(Field::FIRST_VISIBLE, "the wait from the request to the first text", WAIT);
    }
    // Without tools the answer proper is the first text, and one figure must not count twice.
    let others: Vec<_> = (TIMES.into_iter().map(|(field, name, tolerance)| of_field(field, name, tolerance)))
        .filter(|time| time.0 != Metric(Field::TURN_ANSWER).name() || time.3 != wait.3)
        .collect();
    let wait_metric = wait.0;
    let mut times = vec![
        wait,
        of_field(Field::INPUT_DELAY, "the page's time before the request", WAIT),
        (
            AFTER_ARRIVAL,
            "the page's time after the text arrived",
            WAIT,
            Readings::of_time(a, b, after_arrival),
        ),
    ];
    times.extend(others);
    times.retain(|time| time.3.medians().is_some());

    let chance = FALSE_ALARMS / times.len().max(1) as f64;
    let times = times.iter().filter_map(|(metric, name, tolerance, readings)| {
        let (a, b) = readings.medians()?;
        let chance = if *metric == wait_metric { FALSE_ALARMS_OF_WAIT } else { chance };
        let limit = a + tolerance.ms.max(a * tolerance.share);
        let (shift, tolerated) = (readings.shift()?, readings.size_of_move(a, limit));
        let status = match shift.estimate {
            rise if rise > tolerated && rise > shift.margin(chance) && b > a => CheckStatus::Worse,
            rise if rise + shift.margin(DOUBT) <= tolerated => CheckStatus::Held,
            _ => CheckStatus::Unclear,
        };
        let in_ms = |size: f64| crate::metrics::tenth((a + OFFSET_MS) * size.exp_m1());
        let margin = shift.margin(0.025);
        Some(Check {
            metric: (*metric).to_owned(),
            name: (*name).to_owned(),
            a,
            b,
            limit,
            interval: Some((in_ms(shift.estimate - margin), in_ms(shift.estimate + margin))),
            paired: shift.paired,
            status,
            runs_needed: (status == CheckStatus::Unclear)
                .then(|| shift.runs_to_show(shift.estimate.max(tolerated), chance)),
        })
    });
    times.chain(failures(a, b, chance)).collect()
}

fn after_arrival(request: &Request) -> Option<f64> {
    let ms = request.number(Field::FIRST_VISIBLE)? - request.number(Field::FIRST_ANSWER)?;
    (request.traits.ending != Ending::Failed).then_some(crate::metrics::tenth(ms.max(0.0)))
}

fn failures(a: &[&Request], b: &[&Request], chance: f64) -> Option<Check> {
    let [counts_a, counts_b] = [a, b].map(|side| (failed_turns(side), count_turns(side)));
    let (a, b) = (share(counts_a.0, counts_a.1)?, share(counts_b.0, counts_b.1)?);
    let limit = a + TOLERATED_FAILURES;
    let status = match b > limit {
        false => CheckStatus::Held,
        true if chance::of_excess(counts_b, counts_a) < chance => CheckStatus::Worse,
        true => CheckStatus::Unclear,
    };
    let runs_needed = || chance::runs_to_show_excess(a, b, chance).max(counts_a.1.min(counts_b.1) + 1);
    Some(Check {
        metric: FAILURE_RATE.to_owned(),
        name: "the share of turns that failed".to_owned(),
        a,
        b,
        limit,
        interval: None,
        paired: false,
        status,
        runs_needed: (status == CheckStatus::Unclear).then(runs_needed),
    })
}
