//! Two sums: how long an answer takes, and how fast a machine could make it.

use super::card::{DELAYS, RATES, THOUGHTS};
use crate::format::{count, duration};
use crate::widgets::Dial;
use leptos::prelude::*;
use streamgauge_simulation::Lane;

pub const LENGTHS: &[f64] = &[10., 25., 50., 100., 160., 200., 300., 500., 1000., 2000., 5000., 10_000.];
const BANDWIDTHS: &[f64] = &[10., 50., 100., 200., 273., 400., 546., 819., 1008., 1792., 3350., 8000.];
const WEIGHTS: &[f64] = &[0.1, 0.5, 1., 2., 3., 5., 8., 14., 20., 40., 70., 140., 400.];
/// The share of the ceiling that real runs reach.
const REACHED: (f64, f64) = (0.5, 0.75);

fn dial(label: &'static str, unit: &'static str, stops: &'static [f64], value: RwSignal<f64>) -> AnyView {
    view! { <Dial label unit stops value set=move |to: f64| value.set(to) /> }.into_any()
}

#[component]
pub fn WaitCalculator() -> impl IntoView {
    let [delay, hidden, answer, rate] = [0.0, 0.0, 1000.0, 50.0].map(RwSignal::new);
    let after = move |tokens: f64| duration(delay.get() + (hidden.get() + tokens) / rate.get() * 1000.0);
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
    let ceiling = move || bandwidth.get() / weights.get();
    let share = move |share: f64| {
        if ceiling() < 10.0 { format!("{:.2}", ceiling() * share) } else { count(ceiling() * share) }
    };
    let lane = move |share: f64| {
        Lane::new((ceiling() * share).round().clamp(Lane::NUMBERS[0].min, Lane::NUMBERS[0].max), 0.0)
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
            <button class="small" on:click=move |_| race.run([REACHED.0, REACHED.1, 1.0].map(lane).into())>
                "Race these rates"
            </button>
            <output>
                <strong>{move || share(1.0)}</strong>
                " tokens/s at most. "
                "Real runs reach "{move || share(REACHED.0)}" to "{move || share(REACHED.1)}"."
            </output>
        </section>
    }
    .into_any()
}
