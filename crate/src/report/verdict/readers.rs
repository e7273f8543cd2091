//! What readers met, over all the turns of a log. How the answers ended comes before how they flowed.

use super::{Description, SLOW_MS, Tone, causes, preamble};
use crate::report::overview::{Periods, Portrait, Readers};
use crate::report::text::{count, duration, out_of};

/// A fault in fewer of the turns than this is named, but does not colour the verdict.
const COMMON_SHARE: f64 = 0.05;
/// Failures colour it sooner.
const FAILING_SHARE: f64 = 0.01;
/// A rare fault colours it too if it costs this much, spread over all the turns.
const COSTLY_MS: f64 = 100.0;
/// With fewer turns timed, the wait may not be that of most readers.
const WELL_MEASURED: f64 = 0.9;

type Statement = (Tone, &'static str, String);

pub(super) fn experience(portrait: &Portrait, periods: Option<&Periods>) -> Description {
    let readers = &portrait.readers;
    if readers.turns == 0 {
        return Description {
            tone: Tone::Plain,
            word: "no requests",
            statements: vec!["There are no requests.".into()],
        };
    }
    let days = portrait.bad_days.iter().map(|day| match day.is_about_failures() {
        true => (Tone::Bad, "failing", day.sentence()),
        false => (Tone::Warn, "slow day", day.sentence()),
    });
    let mut statements: Vec<Statement> =
        decline(portrait, periods).into_iter().flatten().chain(days).chain(endings(portrait)).collect();
    statements.push(flow(portrait));
    statements.extend(late_answers(readers).filter(|_| !mostly_late(readers)));
    let tone = statements.iter().map(|it| it.0).max().unwrap_or(Tone::Plain);
    // The wait leads unless something is wrong, and then the worst does.
    statements.sort_by_key(|it| {
        std::cmp::Reverse(if it.0 == Tone::Plain && it.1.is_empty() { None } else { Some(it.0) })
    });
    let word = match statements[0].1 {
        "smooth" if tone != Tone::Good => "complete",
        word => word,
    };
    Description { tone, word, statements: statements.into_iter().map(|it| it.2).collect() }
}

/// The sentence about the wait alone. None if no answer was timed.
pub(super) fn wait(portrait: &Portrait) -> Option<String> {
    portrait.readers.median_wait().map(|_| flow(portrait).2)
}

/// What got worse against the period before, and why. If one bad day is all of it, that day's sentence says it better.
fn decline(portrait: &Portrait, periods: Option<&Periods>) -> Option<[Statement; 2]> {
    let periods = periods?;
    let change = periods.changes.first().filter(|change| change.is_worse())?;
    if portrait.bad_days.iter().any(|day| day.is_alone_in(change)) {
        return None;
    }
    let sentence = format!("{}, against the period before.", Periods::in_words(change));
    let (tone, word) = if change.series.is_none() { (Tone::Bad, "failing") } else { (Tone::Warn, "slower") };
    Some([(tone, word, sentence), (tone, word, periods.reasons().remove(0))])
}

fn is_common(part: usize, whole: usize) -> bool {
    part > 0 && part as f64 >= whole as f64 * COMMON_SHARE
}

/// A statement without a word is an aside, which never leads.
fn endings(portrait: &Portrait) -> impl Iterator<Item = Statement> {
    let readers = &portrait.readers;
    let some = |turns| out_of(turns, readers.turns, readers.noun());
    let failures = portrait.failures.first().filter(|_| readers.failed > 0).map(|commonest| {
        let how = match portrait.failures.len() {
            1 => String::new(),
            _ => format!(", {} of them", count(commonest.turns as f64)),
        };
        let sentence = format!("{} failed{how} with {}.", some(readers.failed), commonest.cause.name());
        match readers.failed as f64 >= readers.turns as f64 * FAILING_SHARE {
            true => (Tone::Bad, "failing", sentence),
            false => (Tone::Plain, "", sentence),
        }
    });
    let others = [
        (readers.empty, Tone::Bad, "no answer", "got no answer text"),
        (readers.filtered, Tone::Warn, "filtered", "were refused or filtered by the provider"),
        (readers.at_token_limit, Tone::Warn, "cut short", "were cut short at the token limit"),
        (readers.stopped, Tone::Plain, "", "were stopped before their end"),
    ];
    let common = others.into_iter().filter(|(turns, ..)| is_common(*turns, readers.turns));
    let common = Vec::from_iter(
        common.map(|(turns, tone, word, what)| (tone, word, format!("{} {what}.", some(turns)))),
    );
    failures.into_iter().chain(common)
}

fn mostly_late(readers: &Readers) -> bool {
    readers
        .preamble
        .as_ref()
        .is_some_and(|late| late.turns as f64 >= readers.waits.len() as f64 * WELL_MEASURED)
}

fn late_answers(readers: &Readers) -> Option<Statement> {
    let late = readers.preamble.as_ref()?;
    let sentence = format!(
        "In {} the first text is only a preamble, and readers see {}.",
        out_of(late.turns, readers.turns, "turn"),
        preamble(late.answer_ms, late.silence_ms)
    );
    let is_slow = late.answer_ms >= SLOW_MS && is_common(late.turns, readers.turns);
    Some(if is_slow { (Tone::Warn, "slow", sentence) } else { (Tone::Plain, "", sentence) })
}

fn flow(portrait: &Portrait) -> Statement {
    let readers = &portrait.readers;
    let late = readers.preamble.as_ref().filter(|_| mostly_late(readers));
    let wait = match (readers.median_wait(), late) {
        (None, _) => "No whole answer was seen on screen".to_owned(),
        (Some(ms), _) if !readers.is_from_action() => {
            format!(
                "The wait from Enter was not measured; the first text shows {} after the request",
                duration(ms)
            )
        }
        (Some(ms), None) => format!("Readers wait {} for the first text", duration(ms)),
        (Some(ms), Some(late)) => {
            format!(
                "Readers wait {} for the first text, but see {}",
                duration(ms),
                preamble(late.answer_ms, late.silence_ms)
            )
        }
    };
    let is_slow = late.map(|late| late.answer_ms).or(readers.median_wait()) >= Some(SLOW_MS);
    if let Some(costliest) = portrait.costs.first() {
        let (kind, place) = (&costliest.kind, &costliest.party());
        let joint = if late.is_some() { ": in" } else { ", and in" };
        let sentence = format!(
            "{wait}{joint} {} {}.",
            readers.among_requests(costliest.requests),
            causes::clause(kind, place)
        );
        let matters = portrait.costs.iter().any(|cost| {
            is_common(cost.requests, readers.turns)
                || cost.total_cost_ms >= Some(COSTLY_MS * readers.turns as f64)
        });
        return if matters || is_slow {
            (Tone::Warn, causes::word(place), sentence)
        } else {
            (Tone::Plain, "complete", sentence)
        };
    }
    let timed = readers.waits.len();
    match readers.median_wait() {
        None => (Tone::Plain, "not seen", format!("{wait}.")),
        _ if is_slow => (Tone::Warn, "slow", format!("{wait}.")),
        _ if is_common(readers.buffered, readers.turns) => {
            (Tone::Warn, "buffered", format!("{wait}, and the path buffers answers."))
        }
        _ if !readers.is_from_action() || late.is_some() => (Tone::Plain, "complete", format!("{wait}.")),
        _ if (timed as f64) < (readers.turns - readers.failed) as f64 * WELL_MEASURED => (
            Tone::Plain,
            "not seen",
            format!("{wait}, in the {} that were timed.", out_of(timed, readers.turns, readers.noun())),
        ),
        _ if readers.smooth == readers.turns => {
            (Tone::Good, "smooth", format!("{wait}, and the answers then flow smoothly."))
        }
        _ if !is_common(readers.turns - readers.smooth, readers.turns) => {
            (Tone::Good, "smooth", format!("{wait}, and nearly all answers then flow smoothly."))
        }
        _ if readers.answered < readers.turns => (Tone::Plain, "complete", format!("{wait}.")),
        _ => (
            Tone::Plain,
            "complete",
            format!("{wait}; no fault was found, though the stream says too little to rule out buffering."),
        ),
    }
}
