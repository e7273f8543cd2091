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
    Effect::new(move |before: Option<(u32, usize)>| {
        let (round, shown, text) = (runner.round.get(), runner.shown.get(), text.get_value());
        let Some(page) = page.get() else { return (round, 0) };
        if text.parent_node().is_none() {
            page.append_child(&text).ok();
        }
        let from = before.filter(|before| before.0 == round).map_or(0, |before| before.1);
        if from == 0 {
            text.set_data("");
        }
        runner.track.with_untracked(|track| text.append_data(&track.tokens[from..shown].concat()).ok());
        (round, shown)
    });

    let reading = Memo::new(move |_| runner.read.get().ceil() as usize);
    let is_whole = Memo::new(move |_| runner.track.with(|track| track.tokens.len()) == runner.shown.get());
    let marker = move || {
        // The reader stops with the race, and the last text may still have pushed them out of view.
        is_whole.track();
        let Place { left, top, width, is_above } =
            place(runner, reading.get(), &text.get_value(), &page.get()?.into())?;
        let [left, top, width] = [left, top, width].map(|value| format!("{value}px"));
        Some(view! {
            <span class="marker-rail" style:top=top>
                <span class="marker" class:above=is_above style:margin-left=left style:width=width></span>
            </span>
        })
    };
    // What grows after Resume has no measurement of its own, and is not to be taken for an answer.
    let ignored = move || runner.interrupted.get().then_some("");
    let share = move |tokens: usize| {
        percent(tokens as f64 / runner.track.with(|track| track.tokens.len().max(1)) as f64)
    };
    let waited = Memo::new(move |_| duration((runner.waited_ms.get() / 100.0).round() * 100.0));
    let is_code = move || sample.get() == Sample::Code;
    view! {
        <div class="lane-text" class:code=is_code tabindex="0" role="group" aria-label=name>
            <div node_ref=page data-streamgauge-ignore=ignored lang=move || sample.get().language()>
                <span data-streamgauge-ignore>{marker}</span>
            </div>
        </div>
        <div class="progress" data-streamgauge-ignore>
            <div class="track">
                <span class="made" style:width=move || share(runner.shown.get())></span>
                <span class="reader" style:left=move || share(reading.get())></span>
            </div>
            <span class="waited">"Reader kept waiting "<b>{waited}</b></span>
        </div>
    }
    .into_any()
}

/// Where the foot of the last token read is, within the lane's text.
struct Place {
    left: f64,
    top: f64,
    width: f64,
    /// It has been scrolled out of view.
    is_above: bool,
}

fn place(runner: Runner, read: usize, text: &web_sys::Text, page: &web_sys::Element) -> Option<Place> {
    let units =
        |tokens: &[String]| tokens.iter().map(|token| token.encode_utf16().count() as u32).sum::<u32>();
    let (start, end) = runner.track.with_untracked(|track| {
        let (last, earlier) = track.tokens.get(..read)?.split_last()?;
        let end = units(earlier) + last.encode_utf16().count() as u32;
        Some((end - last.trim_start().encode_utf16().count() as u32, end))
    })?;
    let range = document().create_range().ok()?;
    range.set_start(text, start).and(range.set_end(text, end)).ok()?;
    let token = range.get_client_rects()?.get(0)?;
    let is_above = token.bottom() < page.parent_element()?.get_bounding_client_rect().top();
    let page = page.get_bounding_client_rect();
    Some(Place {
        left: token.left() - page.left(),
        top: token.bottom() - page.top(),
        width: token.width(),
        is_above,
    })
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
