//! The choices of model, path and page.

use super::course::Course;
use super::fault::Fault;
use super::page::Page;
use super::state::{Chat, Setup};
use crate::widgets::{Dial, choices, menu};
use leptos::prelude::*;
use streamgauge_simulation::{Buffer, Failure, Settings};

/// From this width the settings have a column of their own, as in chat.css.
const WIDE: &str = "(min-width: 1150px)";

pub fn path_title(buffer: Buffer) -> &'static str {
    path(buffer).0
}

fn path(buffer: Buffer) -> (&'static str, &'static str) {
    match buffer {
        Buffer::Direct => ("Direct", "Nothing between backend and browser."),
        Buffer::Block => ("4 KiB blocks", "Passes only full blocks, as nginx does by default."),
        Buffer::WholeBody => ("Whole body", "Holds everything, as a compressor that never flushes does."),
        Buffer::TimerFlush => ("Timer", "Flushes at a fixed interval."),
        Buffer::HeldStart => ("Held start", "Holds the first 2 KiB to decide on a type or compression."),
        Buffer::Bursty => ("Bursts", "Lets go at irregular moments, as a content filter does."),
    }
}

fn failure_title(failure: Failure) -> &'static str {
    match failure {
        Failure::None => "None",
        Failure::RateLimit => "HTTP 429",
        Failure::StreamError => "Error in the stream",
        Failure::Cut => "Cut halfway",
        Failure::IdleTimeout => "Silence, then cut",
    }
}

fn title(name: &str) -> String {
    name[..1].to_ascii_uppercase() + &name[1..].replace('-', " ")
}

#[component]
pub fn Controls() -> impl IntoView {
    let Chat { setup, backend, .. } = expect_context();
    let index = move |read: fn(Setup) -> usize| Signal::derive(move || read(setup.get()));
    let change =
        move |write: fn(&mut Setup, usize)| Callback::new(move |to| setup.update(|setup| write(setup, to)));
    let real = Memo::new(move |_| Some(backend.get()?.upstream?.model));
    let socket = Memo::new(move |_| setup.get().socket);
    let source = move || {
        let options = vec![real.get().filter(|_| !socket.get())?, "Simulated".into()];
        Some(choices(
            "Source",
            options,
            index(|now| now.simulate.into()),
            change(|now, to| now.simulate = to == 1),
        ))
    };
    let simulated = Memo::new(move |_| real.with(Option::is_none) || setup.get().in_effect().simulate);
    let paths = choices(
        "Path",
        Buffer::ALL.map(path_title).into_iter().chain(["WebSocket"]).map(String::from).collect(),
        index(|now| if now.socket { Buffer::ALL.len() } else { now.settings.buffer as usize }),
        change(|now, to| {
            now.socket = to == Buffer::ALL.len();
            now.settings.buffer = Buffer::ALL.get(to).copied().unwrap_or_default();
        }),
    );
    let about_path = move || match socket.get() {
        true => "A format that streamgauge does not know, so it finds the answer from the screen.",
        false => path(setup.get().settings.buffer).1,
    };
    let pages = choices(
        "Page",
        Page::ALL.map(|page| title(page.name())).into(),
        index(|now| now.page as usize),
        change(|now, to| now.page = Page::ALL[to]),
    );
    let faults = menu(
        "While it streams",
        Fault::ALL
            .map(|fault| if fault == Fault::None { "No fault".into() } else { title(fault.name()) })
            .into(),
        index(|now| now.fault as usize),
        change(|now, to| now.fault = Fault::ALL[to]),
    );
    let wide = window().match_media(WIDE).ok().flatten().is_some_and(|query| query.matches());
    view! {
        <details class="card controls" open=wide data-streamgauge-ignore>
            <summary>"Model, path and page"</summary>
            <div class="groups">
                <fieldset class="sent">
                    <legend>"Model"</legend>
                    {source}
                    {move || simulated.get().then(|| behaviour(setup))}
                </fieldset>
                <div class="arrived">
                    {paths}<p class="quiet">{about_path}</p>
                </div>
                <div class="visible">
                    {pages}<p class="quiet">{move || setup.get().page.explain()}</p>
                    {faults}<p class="quiet">{move || setup.get().fault.explain()}</p>
                </div>
            </div>
        </details>
    }
    .into_any()
}

fn behaviour(setup: RwSignal<Setup>) -> AnyView {
    const WAITS: &[f64] = &[0., 100., 200., 400., 600., 1000., 1500., 2000., 3000., 5000., 10_000.];
    const RATES: &[f64] = &[1., 3., 5., 10., 15., 20., 30., 40., 60., 80., 120., 200., 500., 1000., 3000.];
    const THOUGHTS: &[f64] = &[0., 20., 50., 100., 200., 500., 1000., 2000.];
    const SHARES: &[f64] = &[0., 10., 20., 30., 40., 50., 60., 70., 80., 90., 100.];
    let dial = |label, unit, stops, read: fn(Settings) -> f64, write: fn(&mut Settings, f64)| {
        let set = move |to: f64| setup.update(|setup| write(&mut setup.settings, to));
        view! { <Dial label unit stops value=Signal::derive(move || read(setup.get().settings)) set /> }
    };
    let dials = [
        dial("Delay", "ms", WAITS, |now| now.delay_ms, |now, to| now.delay_ms = to),
        dial("Rate", "tok/s", RATES, |now| now.rate, |now, to| now.rate = to),
        dial(
            "Reasoning",
            "tok",
            THOUGHTS,
            |now| now.reasoning_tokens.into(),
            |now, to| now.reasoning_tokens = to as u32,
        ),
        dial("Tool wait", "ms", WAITS, |now| now.tool_wait_ms, |now, to| now.tool_wait_ms = to),
        dial("Jitter", "%", SHARES, |now| now.jitter, |now, to| now.jitter = to),
    ];
    let failures = menu(
        "Failure",
        Failure::ALL.map(|failure| failure_title(failure).into()).into(),
        Signal::derive(move || setup.get().settings.failure as usize),
        Callback::new(move |to| setup.update(|setup| setup.settings.failure = Failure::ALL[to])),
    );
    let courses = menu(
        "Turn",
        Course::ALL.map(|course| course.title().into()).into(),
        Signal::derive(move || setup.get().course as usize),
        Callback::new(move |to| setup.update(|setup| setup.course = Course::ALL[to])),
    );
    view! { {dials}<div hidden=move || setup.get().socket>{courses}{failures}</div> }.into_any()
}
