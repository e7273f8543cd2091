//! Two sums: how long an answer takes, and how fast a machine could make it.

use super::card::{DELAYS, RATE, RATES, THOUGHTS};
use crate::format::{NONE, count, duration};
use crate::widgets::{Accepts, Dial};
use leptos::prelude::*;
use streamgauge_simulation::Lane;

pub const LENGTHS: &[f64] = &[10., 25., 50., 100., 160., 200., 300., 500., 1000., 2000., 5000., 10_000.];
const BANDWIDTHS: &[f64] = &[10., 50., 100., 200., 273., 400., 546., 819., 1008., 1792., 3350., 8000.];
const WEIGHTS: &[f64] = &[0.1, 0.5, 1., 2., 3., 5., 8., 14., 20., 40., 70., 140., 400., 700.];
/// The share of the ceiling that real runs reach.
const REACHED: (f64, f64) = (0.5, 0.75);

fn dial(label: &'static str, unit: &'static str, stops: &'static [f64], value: RwSignal<f64>) -> AnyView {
    view! { <Dial label unit stops accepts=Accepts::AnyAmount value set=move |to: f64| value.set(to) /> }
        .into_any()
}

#[component]
pub fn WaitCalculator() -> impl IntoView {
    let [delay, hidden, answer, rate] = [0.0, 0.0, 1000.0, 50.0].map(RwSignal::new);
    let after = move |tokens: f64| {
        let ms = delay.get() + (hidden.get() + tokens) / rate.get() * 1000.0;
        if ms.is_finite() { duration(ms) } else { NONE.into() }
    };
    view! {
        <section class="card" aria-label="Wait calculator">
            <h2>"How long is the wait?"</h2>
            <p class="quiet">"First-token delay + (hidden reasoning + answer) ÷ rate"</p>
            {dial("First-token delay", "ms", DELAYS, delay)}
            {dial("Hidden reasoning", "tok", THOUGHTS, hidden)}
            {dial("Answer", "tok", LENGTHS, answer)}
            {dial("Rate", "tok/s", RATES, rate)}
            <output>
                <strong>{move || after(answer.get())}</strong>
                " for the whole answer. The first word comes after "{move || after(0.0)}"."
            </output>
        </section>
    }
    .into_any()
}

#[component]
pub fn Ceiling(race: Callback<Vec<Lane>>) -> impl IntoView {
    let [bandwidth, weights] = [1008.0, 5.0].map(RwSignal::new);
    let rates =
        Memo::new(move |_| [REACHED.0, REACHED.1, 1.0].map(|share| bandwidth.get() / weights.get() * share));
    let shown = move |index: usize| match rates.get()[index] {
        ..0.005 => "under 0.01".into(),
        rate @ ..10.0 => format!("{rate:.2}"),
        rate if rate.is_finite() => count(rate),
        _ => NONE.into(),
    };
    let lanes = move || {
        let as_shown = |rate: f64| if rate < 10.0 { (rate * 100.0).round() / 100.0 } else { rate.round() };
        let lane = |rate: f64| (RATE.min..=RATE.max).contains(&rate).then(|| Lane::new(rate, 0.0));
        rates.get().map(as_shown).into_iter().map(lane).collect::<Option<Vec<_>>>()
    };
    let limits = move || {
        let text = format!("A lane runs at {} to {} tokens a second.", RATE.min, count(RATE.max));
        lanes().is_none().then(|| view! { <p class="quiet">{text}</p> })
    };
    view! {
        <section class="card" aria-label="Hardware ceiling">
            <h2>"How fast could your machine go?"</h2>
            <p class="quiet">"Memory bandwidth ÷ weights read for each token"</p>
            {dial("Memory bandwidth", "GB/s", BANDWIDTHS, bandwidth)}
            {dial("Active weights", "GB", WEIGHTS, weights)}
            <p class="quiet">
                "For a mixture of experts, count only the active ones. "
                "A model that spills out of GPU memory runs far slower."
            </p>
            <button class="small" disabled=move || lanes().is_none()
                on:click=move |_| lanes().into_iter().for_each(|lanes| race.run(lanes))>
                "Race these rates"
            </button>
            {limits}
            <output>
                <strong>{move || shown(2)}</strong>
                " tokens/s at most. Real runs reach "{move || shown(0)}" to "{move || shown(1)}"."
            </output>
        </section>
    }
    .into_any()
}
