//! Two groups side by side, with what makes them unlike.

use super::metric::{METRICS, Shown};
use super::selection::{MAX_CHOICES, MISSING, Selection, value_of};
use crate::format::{NONE, count, counted, or_none};
use crate::widgets::{menu, problem};
use leptos::prelude::*;
use std::collections::BTreeSet;
use streamgauge::report::{Comparison, Metric, Options, Side, Verdict};

#[component]
pub fn Compare(selection: Selection) -> impl IntoView {
    let values = Memo::new(move |_| {
        let field = selection.field();
        let all: BTreeSet<String> =
            selection.with(|records| records.map(|record| value_of(record, &field).into()).collect());
        let mut values: Vec<_> = all.into_iter().take(MAX_CHOICES).collect();
        // The usual names of a baseline go first, to be side A.
        let is_baseline =
            |value: &str| ["direct", "smooth", "before"].iter().any(|name| value.starts_with(name));
        values.sort_by_key(|value| (!is_baseline(value), value == MISSING));
        values
    });
    let body = move || match values.get() {
        values if values.len() < 2 => {
            let advice = "These requests are one group. Group them by something else, or open a second log.";
            view! { <p class="notice">{advice}</p> }.into_any()
        }
        values => pair(selection, values),
    };
    view! {
        <section class="card" aria-label="Comparison">
            <div class="pickers">{selection.field_menu()}</div>
            {body}
        </section>
    }
    .into_any()
}

fn pair(selection: Selection, values: Vec<String>) -> AnyView {
    let sides = [0, 1].map(RwSignal::new);
    let pick = |label, side: RwSignal<usize>| {
        menu(label, values.clone(), side.into(), Callback::new(move |to| side.set(to)))
    };
    let menus = [pick("Group A", sides[0]), pick("Group B", sides[1])];
    let result = move || {
        let field = selection.field();
        let [a, b] = sides.map(|side| {
            selection.run(&Options::default(), |record| value_of(record, &field) == values[side.get()])
        });
        a.and_then(|a| a.compare(&b?))
            .map_or_else(|why| problem(why.to_string()), |comparison| table(&comparison))
    };
    view! { <div class="pickers">{menus}</div>{result} }.into_any()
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
    let titles = ["A", "B", "B ÷ A", "95% interval", "n"];
    let sizes = format!("A: {}. B: {}.", size(&comparison.a), size(&comparison.b));
    view! {
        {caveats}
        <div class="scroller" tabindex="0" role="group" aria-label="Medians">
            <table class="data">
                <thead>
                    <tr>
                        <th scope="col">"Median"</th>
                        {titles.map(|title| view! { <th scope="col" class="number">{title}</th> })}
                        <th scope="col">"B against A"</th>
                    </tr>
                </thead>
                <tbody>{METRICS.map(|metric| row(comparison, metric))}</tbody>
            </table>
        </div>
        <p class="quiet">{sizes}" A change is unclear if its interval includes 1, or it has none."</p>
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
                Verdict::Better => ("good", "better"),
                Verdict::Worse => ("bad", "worse"),
                Verdict::Different | Verdict::Unclear => ("", "unclear"),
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
    let cells = cells.map(|text| view! { <td class="number">{text}</td> });
    Some(
        view! { <tr><th scope="row">{metric.title}</th>{cells}<td class="words">{words}</td></tr> }
            .into_any(),
    )
}
