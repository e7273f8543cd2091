//! What makes two runs unlike, so that a difference between them may not come from the change under test.

use super::{Chosen, MIN_RUNS};
use crate::report::conditions::{Tally, Workload, count, share};
use crate::report::fields::Field;
use crate::report::request::{Ending, Fingerprint, Request};
use crate::report::run::Load;
use crate::report::text::{listed, number, percent};
use std::collections::{BTreeMap, BTreeSet};

/// Medians of lengths or load that are within this factor are alike: a sampled answer's length varies that much.
const ALIKE_FACTOR: f64 = 1.1;

/// Shares of requests or tokens that are within this of each other are alike.
const ALIKE_SHARE: f64 = 0.1;

/// Requests that give no figure are mostly the slow ones, so a far smaller difference in their share matters.
const ALIKE_LOSS: f64 = 0.01;

/// The same prompts or models are a different mix once this share of requests would have to move.
const ALIKE_MIX: f64 = 0.2;

type Check = fn(&Chosen, &Chosen) -> Option<String>;

const CHECKS: [Check; 14] = [
    too_few_runs,
    prompts,
    workload_label,
    input_length,
    output_length,
    token_source,
    concurrency,
    mixed_load,
    cache_state,
    reasoning,
    model_mix,
    failures,
    measured,
    known_actions,
];

pub(super) fn between(a: &Chosen, b: &Chosen) -> Vec<String> {
    // Beside an empty run everything differs, and only one thing is worth saying.
    let checks = if a.requests.is_empty() || b.requests.is_empty() { &CHECKS[..1] } else { &CHECKS };
    checks.iter().filter_map(|check| check(a, b)).collect()
}

fn too_few_runs(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b) = (count(&a.requests, Ending::Complete), count(&b.requests, Ending::Complete));
    (a.min(b) < MIN_RUNS)
        .then(|| format!("Too few runs: A completed {a} and B {b}. Each needs at least three."))
}

fn prompts(a: &Chosen, b: &Chosen) -> Option<String> {
    if a.requests.iter().chain(&b.requests).any(|request| request.has_random_salt) {
        return None;
    }
    let (a, b) = (mix(a, |request| request.prompt), mix(b, |request| request.prompt));
    let shared = a.keys().filter(|prompt| b.contains_key(prompt)).count();
    if a.is_empty() != b.is_empty() {
        Some(format!("The prompts may differ: {} has no prompt_hash.", if a.is_empty() { "A" } else { "B" }))
    } else if shared < a.len().max(b.len()) {
        Some(format!("The prompts differ: A has {} and B {}, with {shared} in common.", a.len(), b.len()))
    } else {
        mixes_differ(&a, &b)
            .then(|| "The prompts are the same, but were sent in different proportions.".to_owned())
    }
}

fn workload_label(a: &Chosen, b: &Chosen) -> Option<String> {
    labels_differ(a, b, |key| key == "workload").map(|labels| format!("The workload differs: {labels}."))
}

fn input_length(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b) = workload(a).input_tokens.zip(workload(b).input_tokens)?;
    medians_differ(a, b, "tokens").map(|medians| format!("The input length differs: {medians}."))
}

fn output_length(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b) = (workload(a), workload(b));
    let tokens = a.output_tokens.zip(b.output_tokens).and_then(|(a, b)| medians_differ(a, b, "tokens"));
    let characters =
        || a.answer_chars.zip(b.answer_chars).and_then(|(a, b)| medians_differ(a, b, "characters"));
    tokens.or_else(characters).map(|medians| format!("The output length differs: {medians}."))
}

fn token_source(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b) = (&a.side.conditions, &b.side.conditions);
    let pairs = [(&a.token_sources, &b.token_sources), (&a.answer_token_sources, &b.answer_token_sources)];
    let (a, b) = pairs.into_iter().find(|(a, b)| a.is_empty() != b.is_empty() || mixes_differ(a, b))?;
    Some(format!("The token source differs: {} in A, {} in B.", listed(a), listed(b)))
}

fn concurrency(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b) = a.side.conditions.concurrency.zip(b.side.conditions.concurrency)?;
    medians_differ(a.p50, b.p50, "open at once")
        .map(|medians| format!("The concurrency (load) differs: {medians}."))
}

fn mixed_load(a: &Chosen, b: &Chosen) -> Option<String> {
    let (kept, others) =
        if a.load == Load::Alone { ("alone", "under load") } else { ("under load", "alone") };
    (a.set_aside + b.set_aside > 0).then(|| {
        format!(
            "The concurrency is mixed: only requests that ran {kept} are compared, without {} of A and {} of B \
             that ran {others}.",
            a.set_aside, b.set_aside
        )
    })
}

fn cache_state(a: &Chosen, b: &Chosen) -> Option<String> {
    let cached = |run| workload(run).cached_share.unwrap_or(0.0);
    let measured =
        shares_differ(cached(a), cached(b)).map(|shares| format!("of input tokens, {shares} were cached"));
    let difference = measured.or_else(|| labels_differ(a, b, |key| key != "workload"))?;
    Some(format!("The cache state differs: {difference}."))
}

fn reasoning(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b) = (workload(a), workload(b));
    let (share_a, share_b) = a.reasoning_share.zip(b.reasoning_share)?;
    let how_often = shares_differ(share_a, share_b).map(|shares| format!("of requests, {shares} reasoned"));
    let how_much = || medians_differ(a.reasoning_tokens?, b.reasoning_tokens?, "tokens");
    how_often.or_else(how_much).map(|difference| format!("The reasoning differs: {difference}."))
}

/// One model against another is a fair question. A different blend of several is not.
fn model_mix(a: &Chosen, b: &Chosen) -> Option<String> {
    let (a, b): (&Tally, &Tally) = (&workload(a).models, &workload(b).models);
    (a.len().max(b.len()) > 1 && mixes_differ(a, b))
        .then(|| format!("The mix of models differs: {} in A; {} in B.", listed(a), listed(b)))
}

/// A run whose slow requests failed looks fast.
fn failures(a: &Chosen, b: &Chosen) -> Option<String> {
    let failed = |run: &Chosen| share(run.side.failed_turns, run.side.turns);
    let shares = losses_differ(failed(a)?, failed(b)?)?;
    Some(format!("The failures differ: {shares} failed, and the figures leave those out."))
}

fn measured(a: &Chosen, b: &Chosen) -> Option<String> {
    let shares = losses_differ(a.side.measured?, b.side.measured?)?;
    Some(format!(
        "The share measured differs: {shares} have a screen time, and the screen's figures are of those."
    ))
}

/// `perceived_ms` needs the user's action as well as a screen time.
fn known_actions(a: &Chosen, b: &Chosen) -> Option<String> {
    let known = |run: &Chosen| {
        let shown: Vec<_> = run.requests.iter().filter(|request| request.showed_text()).collect();
        share(
            shown.iter().filter(|request| request.turn_figure(Field::PERCEIVED).is_some()).count(),
            shown.len(),
        )
    };
    let shares = shares_differ(known(a)?, known(b)?)?;
    Some(format!(
        "The share with a known user action differs: {shares} of those measured have a perceived_ms."
    ))
}

fn workload<'a>(run: &'a Chosen) -> &'a Workload {
    &run.side.conditions.workload
}

fn medians_differ(a: f64, b: f64, unit: &str) -> Option<String> {
    (a.max(b) > a.min(b) * ALIKE_FACTOR)
        .then(|| format!("a median of {} {unit} in A and {} in B", number(a), number(b)))
}

fn shares_differ(a: f64, b: f64) -> Option<String> {
    ((a - b).abs() > ALIKE_SHARE).then(|| format!("{} in A and {} in B", percent(a), percent(b)))
}

fn losses_differ(a: f64, b: f64) -> Option<String> {
    ((a - b).abs() > ALIKE_LOSS).then(|| format!("{} in A and {} in B", percent(a), percent(b)))
}

fn labels_differ(a: &Chosen, b: &Chosen, wanted: fn(&str) -> bool) -> Option<String> {
    let labels = |run: &Chosen| {
        let labels: BTreeSet<_> =
            run.requests.iter().flat_map(|request| &request.traits.setup_labels).collect();
        let labels = labels.into_iter().filter(|(key, _)| wanted(key));
        labels.map(|(key, value)| (format!("{key}={value}"), 1)).collect::<Tally>()
    };
    let (a, b) = (labels(a), labels(b));
    let names = |labels: &Tally| match labels.keys().next() {
        None => "no such label".to_owned(),
        Some(first) if labels.len() == 1 => first.clone(),
        Some(first) => format!("{first} and {} more", labels.len() - 1),
    };
    (a != b).then(|| format!("{} in A, {} in B", names(&a), names(&b)))
}

fn mix(run: &Chosen, key: fn(&Request) -> Option<Fingerprint>) -> BTreeMap<Fingerprint, usize> {
    let mut mix = BTreeMap::new();
    for key in run.requests.iter().filter_map(|request| key(request)) {
        *mix.entry(key).or_default() += 1;
    }
    mix
}

fn mixes_differ<K: Ord>(a: &BTreeMap<K, usize>, b: &BTreeMap<K, usize>) -> bool {
    let (total_a, total_b) = (a.values().sum::<usize>() as f64, b.values().sum::<usize>() as f64);
    let surplus = |(key, &requests): (&K, &usize)| {
        (requests as f64 / total_a - b.get(key).map_or(0.0, |&other| other as f64 / total_b)).max(0.0)
    };
    a.iter().map(surplus).sum::<f64>() > ALIKE_MIX
}
