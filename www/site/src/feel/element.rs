//! `<streamgauge-lane>`, for other people's pages. It installs no gauge, since their fetch is not ours to hook.

use super::lane::{LaneText, PlayButton};
use super::race::Race;
use super::sample::Sample;
use super::setup::{Setup, TOKENS};
use super::track::Track;
use crate::format::duration;
use crate::tokenizer::Tokenizer;
use crate::widgets::{problem, problem_with_retry};
use leptos::prelude::*;
use std::any::Any;
use streamgauge_simulation::Lane;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// Freeing it stops the lane and removes it.
#[wasm_bindgen]
pub struct MountedLane {
    _view: Box<dyn Any>,
}

#[wasm_bindgen(js_name = mountLane)]
pub fn mount_lane(
    host: HtmlElement,
    root: HtmlElement,
    own_text: String,
    tokenizer: js_sys::Function,
) -> MountedLane {
    let view = move || {
        embedded(&host, own_text, Tokenizer::new(tokenizer))
            .unwrap_or_else(|why| problem(format!("streamgauge-lane: {why}")))
    };
    MountedLane { _view: Box::new(leptos::mount::mount_to(root, view)) }
}

fn embedded(host: &HtmlElement, own_text: String, tokenizer: Tokenizer) -> Result<AnyView, String> {
    let attributes = Lane::NUMBERS.map(|number| host.get_attribute(number.name));
    let lane = Lane::parse(attributes.iter().map(Option::as_deref))?;
    let count = host.get_attribute(TOKENS.name).map(|count| TOKENS.parse(&count)).transpose()?;
    let sample = host.get_attribute("text").map(|name| Sample::parse(&name)).transpose()?.unwrap_or_default();
    let text = if own_text.is_empty() { sample.text().into() } else { own_text };
    let autoplay = host.has_attribute("autoplay")
        && !window()
            .match_media("(prefers-reduced-motion: reduce)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches());

    let race = Race::new(None);
    let tokens = LocalResource::new(move || {
        let text = text.clone();
        async move { tokenizer.split(&text).await }
    });
    Effect::new(move |_| {
        let tokens = tokens.get()?.ok()?;
        race.load(vec![Track::of_lane(lane, &tokens, count.map_or(tokens.len(), |count| count as usize))]);
        autoplay.then(|| race.restart())
    });
    let delay = (lane.delay_ms > 0.0).then(|| format!(" after {}", duration(lane.delay_ms)));
    let trouble = move || Some(problem_with_retry(tokens.get()?.err()?, move || tokens.refetch()));
    let loading = move || tokens.get().is_none().then(|| view! { <p role="status">"Loading…"</p> });
    let view = view! {
        <header>
            <p><strong>{lane.rate}</strong>" tokens/s"{delay}</p>
            {loading}
            <PlayButton race />
        </header>
        {trouble}
        <LaneText runner=race.runners[0] name=format!("Text at {} tokens a second", lane.rate) sample />
    };
    Ok(view.into_any())
}

/// The HTML that embeds the lanes as they are set.
#[component]
pub fn Snippet(setup: RwSignal<Setup>, replaying: Memo<bool>) -> impl IntoView {
    let page = window().location().href().unwrap_or_default();
    let script = web_sys::Url::new_with_base("lane.js", &page).map(|url| url.href()).unwrap_or_default();
    let html = move || {
        let Setup { lanes, tokens, sample, .. } = setup.get();
        let element = |lane: Lane| {
            let values = lane.values().into_iter().zip(Lane::NUMBERS).enumerate();
            let set = values.filter(|(index, (value, number))| *index == 0 || *value != number.min);
            let set: String =
                set.map(|(_, (value, number))| format!("{}=\"{value}\" ", number.name)).collect();
            format!(
                "\n<streamgauge-lane {set}tokens=\"{tokens}\" text=\"{}\"></streamgauge-lane>",
                sample.name()
            )
        };
        format!(
            "<script src=\"{script}\" defer></script>{}",
            lanes.into_iter().map(element).collect::<String>()
        )
    };
    view! {
        <section class="card wide">
            <h2>"Put these lanes in your own page"</h2>
            <pre hidden=replaying><code>{move || (!replaying.get()).then(&html)}</code></pre>
            <p class="quiet" hidden=move || !replaying.get()>
                "A replay needs its record, which only this browser has. Choose a preset to get a snippet."
            </p>
        </section>
    }
    .into_any()
}
