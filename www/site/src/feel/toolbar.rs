//! The controls of the whole race.

use super::calculators::LENGTHS;
use super::card::focus_lane;
use super::lane::PlayButton;
use super::presets::{PRESETS, Preset};
use super::sample::Sample;
use super::setup::LANES;
use super::{Feel, can_replay, keys};
use crate::format::{self, or_none};
use crate::kit::{Kit, is_lane};
use crate::widgets::{Dial, menu};
use leptos::prelude::*;
use streamgauge::record::GaugeRecord;
use streamgauge::report::Assessment;

/// A menu stays usable at this length. The log can replay any record.
const RECENT: usize = 12;

#[component]
pub(super) fn Toolbar(feel: Feel, loading: Signal<bool>) -> impl IntoView {
    let Feel { setup, race, .. } = feel;
    keys::listen(feel);

    let chosen = Memo::new(move |_| {
        setup.with(|setup| {
            // A lesson may be false at another length.
            let is_set = |preset: &Preset| preset.lanes == setup.lanes && preset.tokens == setup.tokens;
            PRESETS.iter().position(is_set).filter(|_| setup.replay.is_none())
        })
    });
    let preset = |(index, preset): (usize, &'static Preset)| {
        let pressed = move || (chosen.get() == Some(index)).to_string();
        let click = move |_| feel.choose(preset);
        view! { <button class="chip" aria-pressed=pressed on:click=click>{preset.title}</button> }
    };
    let replaying = Memo::new(move |_| setup.with(|setup| setup.replay.is_some()));
    let lesson = move || match chosen.get() {
        _ if loading.get() => "Loading the o200k tokenizer…",
        _ if replaying.get() => {
            "A real request’s timing, with stand-in text, against a constant rate over the same span."
        }
        Some(index) => PRESETS[index].lesson,
        None => "Your own race. Its settings are in the address, ready to share.",
    };
    let texts = menu(
        "Text",
        Sample::ALL.map(|sample| sample.title().into()).into(),
        Signal::derive(move || setup.with(|setup| setup.sample as usize)),
        Callback::new(move |to| setup.update(|setup| setup.sample = Sample::ALL[to])),
    );
    let length = Signal::derive(move || setup.with(|setup| setup.tokens as f64));
    let full = move || replaying.get() || setup.with(|setup| setup.lanes.len() >= *LANES.end());
    let add = move |_| {
        setup.update(|setup| setup.lanes.extend(setup.lanes.last().copied()));
        focus_lane(setup.with(|setup| setup.lanes.len() - 1));
    };
    let stopwatch = Memo::new(move |_| format!("{:.1} s", race.elapsed.get() / 1000.0));
    view! {
        <div class="card toolbar" data-streamgauge-ignore>
            <div class="presets" role="group" aria-label="Presets">
                {PRESETS.iter().enumerate().map(preset).collect_view()}
            </div>
            <p class="lesson" role="status">{lesson}</p>
            <div class="transport">
                <PlayButton race />
                <button disabled=move || !race.is_loaded() on:click=move |_| race.restart()>"Restart"</button>
                <span class="stopwatch" role="timer">{stopwatch}</span>
            </div>
            <div class="options">
                {texts}
                <Replays feel />
                <div hidden=replaying>
                    <Dial label="Length" unit="tok" stops=LENGTHS value=length
                        set=move |to: f64| setup.update(|setup| setup.tokens = to as usize) />
                </div>
                <button hidden=full on:click=add>"Add a lane"</button>
            </div>
            <p class="keys quiet">
                <kbd>"Space"</kbd>" start or pause "
                <kbd>"R"</kbd>" restart "
                <kbd>"1"</kbd>"–"<kbd>"6"</kbd>" presets"
            </p>
        </div>
    }
    .into_any()
}

#[component]
fn Replays(feel: Feel) -> impl IntoView {
    let kit: Kit = expect_context();
    let offered = Memo::new(move |_| {
        let describe = |record: &GaugeRecord| {
            let (model, first) =
                (record.model.as_deref().unwrap_or("?"), or_none(record.first_visible_ms, format::duration));
            (Some(record.id.clone()), format!("{model}, {}, first text {first}", Assessment::of(record).word))
        };
        let mut offered: Vec<_> = kit.records.with(|all| {
            all.iter()
                .rev()
                .filter(|record| can_replay(record) && !is_lane(record))
                .take(RECENT)
                .map(describe)
                .collect()
        });
        let current = feel.setup.with(|setup| setup.replay.clone());
        if current.is_some() && !offered.iter().any(|(id, _)| *id == current) {
            offered.push((current, "From the log".into()));
        }
        offered
            .insert(0, (None, if offered.is_empty() { "Chat first to record one" } else { "None" }.into()));
        offered
    });
    move || {
        let (ids, titles): (Vec<_>, Vec<_>) = offered.get().into_iter().unzip();
        let ids = StoredValue::new(ids);
        let chosen = move || {
            ids.with_value(|ids| ids.iter().position(|id| feel.setup.with(|setup| setup.replay == *id)))
        };
        let choose =
            move |to: usize| feel.setup.update(|setup| setup.replay = ids.with_value(|ids| ids[to].clone()));
        menu("Replay", titles, Signal::derive(move || chosen().unwrap_or(0)), Callback::new(choose))
    }
}
