//! What the site and the embedded element share: a lane's text with the reader's marker, and its button.

use super::race::{Race, Runner, State};
use super::sample::Sample;
use crate::format::{duration, percent};
use leptos::html::Div;
use leptos::prelude::*;

#[component]
pub fn LaneText(runner: Runner, name: String, #[prop(into)] sample: Signal<Sample>) -> impl IntoView {
    let page = NodeRef::<Div>::new();
    let text = StoredValue::new_local(document().create_text_node(""));
    // Appending spares the browser, and the kit, from going over the whole text for each token.
    Effect::new(move |before: Option<usize>| {
        let (Some(page), shown, text) = (page.get(), runner.shown.get(), text.get_value()) else { return 0 };
        if text.parent_node().is_none() {
            page.append_child(&text).ok();
        }
        let from = before.filter(|&before| before <= shown).unwrap_or(0);
        if from == 0 {
            text.set_data("");
        }
        runner.track.with_untracked(|track| text.append_data(&track.tokens[from..shown].concat()).ok());
        shown
    });

    let reading = Memo::new(move |_| runner.read.get().ceil() as usize);
    let marker = move || {
        let (left, top, width) = place(runner, reading.get(), &text.get_value(), &page.get()?.into())?;
        let [left, top, width] = [left, top, width].map(|value| format!("{value}px"));
        Some(view! { <span class="marker" style:left=left style:top=top style:width=width></span> })
    };
    let share = move |tokens: usize| {
        percent(tokens as f64 / runner.track.with(|track| track.tokens.len().max(1)) as f64)
    };
    let waited = Memo::new(move |_| duration((runner.waited_ms.get() / 100.0).round() * 100.0));
    let is_code = move || sample.get() == Sample::Code;
    view! {
        <div class="lane-text" class:code=is_code tabindex="0" role="group" aria-label=name>
            <div node_ref=page lang=move || sample.get().language()>
                <span data-streamgauge-ignore>{marker}</span>
            </div>
        </div>
        <div class="progress" data-streamgauge-ignore>
            <div class="bar">
                <span class="made" style:width=move || share(runner.shown.get())></span>
                <span class="reader" style:left=move || share(reading.get())></span>
            </div>
            <span class="waited">"Reader kept waiting "<b>{waited}</b></span>
        </div>
    }
    .into_any()
}

/// The left, bottom and width of the last token read, within the page.
fn place(
    runner: Runner,
    read: usize,
    text: &web_sys::Text,
    page: &web_sys::Element,
) -> Option<(f64, f64, f64)> {
    let units =
        |tokens: &[String]| tokens.iter().map(|token| token.encode_utf16().count() as u32).sum::<u32>();
    let (start, end) = runner.track.with_untracked(|track| {
        let (last, earlier) = track.tokens.get(..read)?.split_last()?;
        let end = units(earlier) + last.encode_utf16().count() as u32;
        Some((end - last.trim_start().encode_utf16().count() as u32, end))
    })?;
    let range = document().create_range().ok()?;
    range.set_start(text, start).and(range.set_end(text, end)).ok()?;
    let (token, page) = (range.get_client_rects()?.get(0)?, page.get_bounding_client_rect());
    Some((token.left() - page.left(), token.bottom() - page.top(), token.width()))
}

#[component]
pub fn PlayButton(race: Race) -> impl IntoView {
    let action = move || match race.state.get() {
        State::Ready => "Start",
        State::Running => "Pause",
        State::Paused => "Resume",
        State::Finished => "Run again",
    };
    let empty = move || !race.is_loaded();
    view! { <button class="primary" disabled=empty on:click=move |_| race.toggle()>{action}</button> }
        .into_any()
}
