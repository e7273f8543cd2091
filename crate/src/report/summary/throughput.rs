//! Tokens per second over all requests together.

use crate::report::fields::Field;
use crate::report::request::Request;
use crate::report::time;
use serde::Serialize;

/// Throughput without the ramp at either end.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SteadyState {
    /// A request that crosses the window's edge gives its share, as if its tokens came evenly from the first.
    pub aggregate_tps: f64,
    /// The usual load: at least this many requests were open for over half of the time that any was.
    pub concurrency: usize,
    /// When that many were first open.
    pub from: String,
    /// When that many were last open.
    pub to: String,
    pub seconds: f64,
}

/// None if no request has a count.
pub(super) fn output_tokens(requests: &[&Request], notes: &mut Vec<String>) -> Option<f64> {
    let tokens = |request: &&Request| request.number(Field::OUTPUT_TOKENS);
    let total = requests.iter().filter_map(tokens).reduce(|a, b| a + b)?;
    let uncounted =
        requests.iter().filter(|request| request.is_complete() && tokens(request).is_none()).count();
    if uncounted > 0 {
        notes.push(format!(
            "Completed requests without a token count: {uncounted}. Throughput is at least as stated."
        ));
    }
    Some(total)
}

pub(super) fn steady_state(requests: &[&Request]) -> Option<SteadyState> {
    let changes = changes(requests);
    let concurrency = usual_load(&changes)?;
    let loaded = || stretches(&changes).filter(|stretch| stretch.open >= concurrency);
    let (from, to) = (loaded().next()?.from, loaded().last()?.to);
    let tokens =
        requests.iter().filter_map(|request| tokens_between(request, from, to)).reduce(|a, b| a + b)?;
    let seconds = (to - from) / 1000.0;
    let (from, to) = (time::format(from)?, time::format(to)?);
    Some(SteadyState { aggregate_tps: tokens / seconds, concurrency, from, to, seconds })
}

/// A time during which the same number of requests, one or more, was open.
struct Stretch {
    from: f64,
    to: f64,
    open: usize,
}

/// Each moment at which a request opened (1) or closed (-1), in order.
fn changes(requests: &[&Request]) -> Vec<(f64, isize)> {
    let spans = requests.iter().filter_map(|request| request.span()).filter(|(start, end)| end > start);
    let mut changes = Vec::with_capacity(2 * requests.len());
    changes.extend(spans.flat_map(|(start, end)| [(start, 1), (end, -1)]));
    changes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    changes
}

fn stretches(changes: &[(f64, isize)]) -> impl Iterator<Item = Stretch> {
    let mut open = 0;
    let stretch = move |pair: &[(f64, isize)]| {
        open += pair[0].1;
        (open > 0 && pair[1].0 > pair[0].0).then_some(Stretch {
            from: pair[0].0,
            to: pair[1].0,
            open: open as usize,
        })
    };
    changes.windows(2).filter_map(stretch)
}

/// The median of the open requests, weighted by time.
fn usual_load(changes: &[(f64, isize)]) -> Option<usize> {
    let mut ms_by_load = vec![0.0; stretches(changes).map(|stretch| stretch.open).max()? + 1];
    for stretch in stretches(changes) {
        ms_by_load[stretch.open] += stretch.to - stretch.from;
    }
    let mut remaining = ms_by_load.iter().sum::<f64>() / 2.0;
    ms_by_load.iter().rposition(|ms| {
        remaining -= ms;
        remaining < 0.0
    })
}

fn tokens_between(request: &Request, from: f64, to: f64) -> Option<f64> {
    let (start, end) = request.span()?;
    let first = start + request.number(Field::FIRST_TOKEN).unwrap_or(0.0);
    let share = if end > first {
        (end.min(to) - first.max(from)).max(0.0) / (end - first)
    } else {
        f64::from((from..=to).contains(&end))
    };
    Some(request.number(Field::OUTPUT_TOKENS)? * share)
}
