//! How each range of rates feels.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Band {
    from: f64,
    range: &'static str,
    pub feeling: &'static str,
}

const BANDS: [Band; 6] = [
    Band { from: 0.0, range: "under 5", feeling: "feels broken" },
    Band { from: 5.0, range: "5 to 10", feeling: "reading pace" },
    Band { from: 10.0, range: "10 to 25", feeling: "natural" },
    Band { from: 25.0, range: "25 to 50", feeling: "outruns you" },
    Band { from: 50.0, range: "50 to 100", feeling: "instant" },
    Band { from: 100.5, range: "over 100", feeling: "for agents" },
];

pub fn band(rate: f64) -> Band {
    BANDS.into_iter().rfind(|band| rate >= band.from).unwrap_or(BANDS[0])
}

#[component]
pub fn Bands() -> impl IntoView {
    let item = |band: Band| view! { <li><b>{band.range}</b>{band.feeling}</li> };
    view! {
        <section class="card wide">
            <h2>"How a rate feels"</h2>
            <ol class="bands">{BANDS.map(item)}</ol>
            <p class="quiet">
                "In tokens a second, as a rule of thumb. Reading at 250 words a minute, "
                "with 1.3 tokens to a word, takes 5.4. Past 100, more speed matters only "
                "to agents and batches, which wait for the whole answer."
            </p>
        </section>
    }
    .into_any()
}
