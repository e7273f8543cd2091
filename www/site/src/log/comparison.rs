//! Two groups side by side, with what makes them unlike.

use super::metric::{METRICS, Shown};
use super::selection::Selection;
use super::sides::Sides;
use crate::format::{NONE, count, counted, or_none};
use crate::widgets::{menu, problem};
use leptos::prelude::*;
use streamgauge::report::{Comparison, Direction, Metric, Side};

const COLUMNS: [&str; 5] = ["Before (A)", "After (B)", "B ÷ A", "95% interval", "n"];

#[component]
pub fn Compare(selection: Selection, sides: Sides) -> impl IntoView {
    let pick = move |side: usize| {
        let groups = sides.groups.get();
        let chosen = move || {
            let chosen = sides.chosen.get()?;
            sides.groups.with(|all| all.iter().position(|name| *name == chosen[side]))
        };
        let choose =
            move |to: usize| sides.change(|both| both[side] = sides.groups.with(|all| all[to].clone()));
        menu(COLUMNS[side], groups, Signal::derive(move || chosen().unwrap_or(0)), Callback::new(choose))
    };
    let alone = move || sides.chosen.with(Option::is_none);
    let result = move || {
        let advice = match sides.compare() {
            Some(Ok(comparison)) => return table(&comparison),
            Some(Err(why)) => return problem(why.to_string()),
            None if alone() => {
                "These requests are one group. Group them by something else, or open a second log."
            }
            None => "Both sides are the same requests. Choose another group for one of them.",
        };
        view! { <p class="notice" role="status">{advice}</p> }.into_any()
    };
    view! {
        <section class="card" aria-label="Comparison">
            <div class="pickers">{selection.field_menu()}</div>
            <div class="pickers" hidden=alone>
                {move || pick(0)}
                {move || pick(1)}
                <button class="small" on:click=move |_| sides.change(|both| both.reverse())>"Swap"</button>
            </div>
            {result}
        </section>
    }
    .into_any()
}

fn table(comparison: &Comparison) -> AnyView {
    let notes =
        |name: &str, side: &Side| side.notes.iter().map(|note| format!("{name}: {note}")).collect::<Vec<_>>();
    let caveats = [comparison.caveats.clone(), notes("A", &comparison.a), notes("B", &comparison.b)].concat();
    let caveats = (!caveats.is_empty()).then(|| {
        let items = caveats.into_iter().map(|caveat| view! { <li>{caveat}</li> }).collect_view();
        view! { <div class="notice warn caveats"><b>"Read this with care"</b><ul>{items}</ul></div> }
    });
    let size = |side: &Side| {
        format!("{}, {} failed", counted(side.requests, "request"), count(side.failures as f64))
    };
    let sizes = format!("A: {}. B: {}.", size(&comparison.a), size(&comparison.b));
    view! {
        {caveats}
        <div class="scroller" tabindex="0" role="group" aria-label="Medians">
            <table class="data medians">
                <thead>
                    <tr>
                        <th scope="col">"Median"</th>
                        {COLUMNS.map(|title| view! { <th scope="col" class="number">{title}</th> })}
                        <th scope="col">"B against A"</th>
                    </tr>
                </thead>
                <tbody>{METRICS.map(|metric| row(comparison, metric))}</tbody>
            </table>
        </div>
        <p class="quiet">{sizes}" A change is unclear unless chance cannot explain it."</p>
    }
    .into_any()
}

fn row(comparison: &Comparison, metric: Shown) -> Option<AnyView> {
    let show = metric.format;
    let (cells, words) = match comparison.metrics.get(metric.name) {
        Some(change) => {
            let interval =
                change.interval.map_or(NONE.into(), |(low, high)| format!("{low:.2} to {high:.2}"));
            let samples = format!("{} | {}", count(change.n_a as f64), count(change.n_b as f64));
            let (tone, word) = match change.verdict {
                Direction::Better => ("good", "better"),
                Direction::Worse => ("bad", "worse"),
                Direction::Different | Direction::Unclear => ("", "unclear"),
            };
            let words = change.in_words(Metric::named(metric.name)?.sense());
            let words = view! { <span class=format!("badge {tone}")>{word}</span>" "{words} };
            ([show(change.a), show(change.b), format!("{:.2}", change.ratio), interval, samples], Some(words))
        }
        None => {
            let medians = comparison.without_ratio.get(metric.name)?;
            (
                [or_none(medians.a, show), or_none(medians.b, show), NONE.into(), NONE.into(), NONE.into()],
                None,
            )
        }
    };
    // A narrow screen has no room for the header, and names each cell instead.
    let cell = |(name, text)| view! { <td class="number" data-name=name>{text}</td> };
    let cells = COLUMNS.into_iter().zip(cells).map(cell).collect_view();
    Some(
        view! { <tr><th scope="row">{metric.title}</th>{cells}<td class="words">{words}</td></tr> }
            .into_any(),
    )
}
