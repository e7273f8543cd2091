//! A lane on the site: its settings beside what the kit measured.

use super::bands::band;
use super::lane::LaneText;
use super::race::Runner;
use super::setup::{LANES, Setup};
use crate::browser::focus_soon;
use crate::format::{self, or_none};
use crate::widgets::{Accepts, Dial};
use leptos::prelude::*;
use streamgauge::record::{GaugeRecord, Visibility};
use streamgauge_simulation::{Lane, Number};

pub const RATE: Number = Lane::NUMBERS[0];
pub const RATES: &[f64] = &[
    1., 2., 3., 4., 5., 6., 8., 10., 12., 15., 20., 25., 30., 40., 50., 60., 80., 100., 150., 200., 300.,
    500., 1000., 2000., 3000.,
];
pub const DELAYS: &[f64] = &[0., 100., 200., 300., 500., 1000., 2000., 3000., 4000., 6000., 10_000., 30_000.];
pub const THOUGHTS: &[f64] = &[0., 50., 100., 200., 500., 1000., 2000., 5000., 10_000.];
const BURSTS: &[f64] = &[1., 2., 3., 5., 10., 20., 50., 100., 1000.];
const PAUSES: &[f64] = &[0., 200., 500., 1000., 2000., 5000., 10_000.];

/// `recording` names a lane that is replayed, and so has no settings.
pub fn card(
    index: usize,
    runner: Runner,
    setup: RwSignal<Setup>,
    recording: Option<&'static str>,
) -> AnyView {
    let name = recording.map_or_else(|| format!("Lane {}", index + 1), str::to_owned);
    let lane = Memo::new(move |_| {
        setup.with(|setup| setup.lanes.get(index).copied().unwrap_or(Lane::new(1.0, 0.0)))
    });
    let heading = match recording {
        Some(title) => view! { <h2>{title}</h2> }.into_any(),
        None => view! {
            <h2><strong>{move || lane.get().rate}</strong>" tokens/s"</h2>
            <span class="badge">{move || band(lane.get().rate).feeling}</span>
        }
        .into_any(),
    };
    let fixed = move || recording.is_some() || setup.with(|setup| setup.lanes.len() <= *LANES.start());
    let sample = Memo::new(move |_| setup.with(|setup| setup.sample));
    let remove = move |_| {
        setup.update(|setup| _ = setup.lanes.remove(index));
        focus_lane(index.min(setup.with(|setup| setup.lanes.len() - 1)));
    };
    view! {
        <section class="card lane" aria-label=name.clone()>
            <header data-streamgauge-ignore>
                {heading}
                <button class="remove" aria-label=format!("Remove {name}") hidden=fixed on:click=remove>
                    "×"
                </button>
            </header>
            <LaneText runner name=format!("Text of {name}") sample />
            <div data-streamgauge-ignore>
                {figures(runner)}{recording.is_none().then(|| settings(index, lane, setup))}
            </div>
        </section>
    }
    .into_any()
}

pub fn focus_lane(index: usize) {
    focus_soon(format!(".lane:nth-child({}) .lane-text", index + 1));
}

fn figures(runner: Runner) -> AnyView {
    type Set = fn(&super::track::Track) -> Option<f64>;
    let row =
        |name: &'static str, set: Set, measured: fn(&GaugeRecord) -> Option<f64>, show: fn(f64) -> String| {
            let measured = Memo::new(move |_| {
                runner.measurement.with(|now| match now.as_ref().map(|now| (measured(&now.record), now)) {
                    Some((None, now)) if now.is_final && now.record.visibility == Visibility::NotFound => {
                        "not seen".into()
                    }
                    known => or_none(known.and_then(|(value, _)| value), show),
                })
            });
            view! {
                <tr>
                    <th scope="row">{name}</th>
                    <td>{move || or_none(runner.track.with(set), show)}</td>
                    <td class="measured">{measured}</td>
                </tr>
            }
        };
    let rows = [
        row("Tokens/s", |track| track.rate, |record| record.decode_tps, format::rate),
        row("First text", |track| Some(track.span()?.0), |record| record.first_visible_ms, format::duration),
        row("Last text", |track| Some(track.span()?.1), |record| record.last_visible_ms, format::duration),
    ];
    view! {
        <table class="lane-figures">
            <thead>
                <tr>
                    <td></td>
                    <th scope="col">"Set"</th>
                    <th scope="col">
                        {move || if runner.interrupted.get() { "Until pause" } else { "Measured" }}
                    </th>
                </tr>
            </thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

fn settings(index: usize, lane: Memo<Lane>, setup: RwSignal<Setup>) -> AnyView {
    let dial = |label, unit, stops, accepts, field: fn(&mut Lane) -> &mut f64| {
        let set =
            move |to: f64| setup.update(|setup| _ = setup.lanes.get_mut(index).map(|lane| *field(lane) = to));
        view! { <Dial label unit stops accepts value=Signal::derive(move || *field(&mut lane.get())) set /> }
    };
    view! {
        {dial("Rate", "tok/s", RATES, Accepts::Between(RATE.min, RATE.max), |lane| &mut lane.rate)}
        <details>
            <summary>"Delay, bursts and pauses"</summary>
            {dial("First-token delay", "ms", DELAYS, Accepts::Stops, |lane| &mut lane.delay_ms)}
            {dial("Hidden reasoning", "tok", THOUGHTS, Accepts::Stops, |lane| &mut lane.reasoning_tokens)}
            {dial("Burst", "tok", BURSTS, Accepts::Stops, |lane| &mut lane.burst_tokens)}
            {dial("Pause", "ms", PAUSES, Accepts::Stops, |lane| &mut lane.pause_ms)}
            <p class="quiet">{format!("The pause comes after every {} tokens.", Lane::PAUSE_EVERY)}</p>
        </details>
    }
    .into_any()
}
