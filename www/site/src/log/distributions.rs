//! How one figure is spread in each group.

use super::address::by_index;
use super::metric::{METRICS, Shown};
use super::selection::{MAX_CHOICES, Selection};
use crate::format::{count, counted, percent};
use crate::widgets::{menu, problem};
use leptos::prelude::*;
use streamgauge::report::{Distribution, Group};

#[component]
pub fn Distributions(selection: Selection) -> impl IntoView {
    let (metric, choose) = by_index(selection.address.figure, METRICS.map(|metric| metric.name));
    let groups = Memo::new(move |_| selection.run(&selection.grouping(), |_| true)?.summarize());
    let body = move || {
        groups.with(|groups| match groups {
            Ok(groups) => spreads(groups, METRICS[metric.get()]),
            Err(why) => problem(why.to_string()),
        })
    };
    let titles = METRICS.map(|metric| metric.title.into()).into();
    view! {
        <section class="card" aria-label="Distributions">
            <div class="pickers">
                {menu("Figure", titles, metric, choose)}
                {selection.field_menu()}
            </div>
            {body}
            <p class="quiet">
                "The line runs from the least to the most, the bar from the median to p95. "
                "Failed requests are counted, and left out of the figures."
            </p>
        </section>
    }
    .into_any()
}

fn spreads(groups: &[Group], metric: Shown) -> AnyView {
    let shown = &groups[..groups.len().min(MAX_CHOICES)];
    let end = shown
        .iter()
        .filter_map(|group| Some(group.metrics.get(metric.name)?.max))
        .fold(f64::MIN_POSITIVE, f64::max);
    let rest = (groups.len() > shown.len())
        .then(|| format!("Filter to see the other {}.", counted(groups.len() - shown.len(), "group")));
    view! {
        {shown.iter().map(|group| spread(group, metric, end)).collect_view()}
        {rest.map(|text| view! { <p class="notice">{text}</p> })}
    }
    .into_any()
}

fn spread(group: &Group, metric: Shown, end: f64) -> AnyView {
    let distribution = group.metrics.get(metric.name);
    let mut sample = format!(
        "n = {} of {}",
        count(distribution.map_or(0, |known| known.n) as f64),
        counted(group.requests, "request")
    );
    for (number, what) in [(group.failures, "failed"), (group.aborted, "aborted")] {
        if number > 0 {
            sample += &format!(", {} {what}", count(number as f64));
        }
    }
    let unstable = distribution.filter(|known| !known.unstable.is_empty());
    let unstable =
        unstable.map(|known| format!("* Too few samples for a stable {}.", known.unstable.join(", ")));
    let warnings = unstable.into_iter().chain(group.notes.clone()).map(|text| view! { <li>{text}</li> });
    let figures = match distribution {
        Some(known) => figures(known, metric, end),
        None => view! { <p class="quiet">"No request in this group has this figure."</p> }.into_any(),
    };
    view! {
        <article class="spread">
            <div><h2>{group.title().replace("labels.", "")}</h2><p class="quiet">{sample}</p></div>
            <div>{figures}<ul class="warnings">{warnings.collect_view()}</ul></div>
        </article>
    }
    .into_any()
}

fn figures(known: &Distribution, metric: Shown, end: f64) -> AnyView {
    let span = |class: &'static str, from: f64, to: f64| {
        let (left, width) = (percent(from / end), percent((to - from) / end));
        view! { <span class=class style:left=left style:width=width></span> }
    };
    let Distribution { min, p50, p90, p95, p99, max, .. } = *known;
    let values = [("min", min), ("p50", p50), ("p90", p90), ("p95", p95), ("p99", p99), ("max", max)].map(
        |(name, value)| {
            let mark = known.unstable.iter().any(|unstable| unstable == name).then_some("*");
            view! { <div><dt>{name}</dt><dd>{(metric.format)(value)}{mark}</dd></div> }
        },
    );
    view! {
        <dl class="percentiles">{values}</dl>
        <div class="range">{[span("whole", min, max), span("tail", p50, p95), span("median", p50, p50)]}</div>
        <div class="scale" aria-hidden="true"><span>"0"</span><span>{(metric.format)(end)}</span></div>
    }
    .into_any()
}
