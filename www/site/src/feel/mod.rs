//! `#/feel`: token rates, raced side by side.

mod bands;
mod calculators;
mod card;
mod element;
mod keys;
mod lane;
mod presets;
mod race;
mod sample;
mod setup;
mod toolbar;
mod track;

pub use setup::replay_query;

use crate::kit::Kit;
use crate::log::Files;
use crate::route::{Router, View};
use crate::tokenizer::Tokenizer;
use crate::widgets::{problem, problem_with_retry};
use leptos::prelude::*;
use race::{Race, State};
use setup::Setup;
use streamgauge::record::GaugeRecord;
use track::Track;

/// What the view's parts share.
#[derive(Clone, Copy)]
struct Feel {
    setup: RwSignal<Setup>,
    race: Race,
    /// Start as soon as the tracks of the present setup are loaded.
    eager: StoredValue<bool>,
}

impl Feel {
    fn start_with(self, change: impl FnOnce(&mut Setup)) {
        self.eager.set_value(true);
        self.setup.update(change);
    }

    fn choose(self, preset: &presets::Preset) {
        self.start_with(|setup| {
            (setup.lanes, setup.tokens, setup.replay) = (preset.lanes.into(), preset.tokens, None)
        });
    }
}

#[component]
pub fn FeelView(query: String) -> impl IntoView {
    let (kit, files, tokenizer) =
        (expect_context::<Kit>(), expect_context::<Files>(), expect_context::<Tokenizer>());
    let setup = Setup::from_query(&query);
    let bad_address =
        setup.as_ref().err().map(|why| problem(format!("The settings in this link were not used. {why}")));
    let setup = RwSignal::new(setup.unwrap_or_default());
    let feel = Feel { setup, race: Race::new(Some(kit)), eager: StoredValue::new(false) };
    expect_context::<Router>().keep(View::Feel, move || setup.with(Setup::to_query));

    let sample = Memo::new(move |_| setup.with(|setup| setup.sample));
    let split = LocalResource::new(move || {
        let sample = sample.get();
        async move { (sample, tokenizer.split(sample.text()).await) }
    });
    let tokens =
        Memo::new(move |_| split.get().filter(|(of, _)| *of == sample.get()).map(|(_, tokens)| tokens));
    let replayed = Memo::new(move |_| {
        let id = setup.with(|setup| setup.replay.clone())?;
        let is_it = |one: &GaugeRecord| one.id == id && can_replay(one);
        files.find(is_it).or_else(|| kit.records.with(|all| all.iter().find(|one| is_it(one)).cloned()))
    });
    Effect::watch(
        move || setup.get(),
        move |_, _, _| {
            tokens.with_untracked(|tokens| matches!(tokens, Some(Err(_)))).then(|| split.refetch())
        },
        false,
    );
    Effect::new(move || {
        let tokens = tokens.get().and_then(Result::ok).unwrap_or_default();
        feel.race.load(setup.with(|setup| tracks(setup, replayed.get(), &tokens)));
        if !tokens.is_empty() && feel.eager.try_update_value(std::mem::take) == Some(true) {
            feel.race.restart();
        }
    });

    // The address, the caption and the controls then all tell of the lanes that are shown.
    let lost = RwSignal::new(false);
    Effect::new(move || match replayed.with(Option::is_some) {
        true => lost.set(false),
        false if kit.ready.get() && setup.with(|setup| setup.replay.is_some()) => {
            lost.set(true);
            setup.update(|setup| setup.replay = None);
        }
        false => {}
    });
    Effect::new(move |_| (feel.race.state.get() == State::Running).then(bring_lanes_into_view));

    let replaying = Memo::new(move |_| replayed.with(Option::is_some));
    let names = Memo::new(move |_| match replaying.get() {
        true => vec![Some("As recorded"), Some("At a constant rate")],
        false => vec![None; setup.with(|setup| setup.lanes.len())],
    });
    let card = move |(at, name): (usize, _)| card::card(at, feel.race.runners[at], setup, name);
    let lost = move || {
        let text = "That recording is not in this browser’s log, so the lanes below are not a replay.";
        lost.get().then(|| problem(text.into()))
    };
    let no_tokenizer = move || Some(problem_with_retry(tokens.get()?.err()?, move || split.refetch()));
    let race_lanes =
        Callback::new(move |lanes| feel.start_with(|setup| (setup.lanes, setup.replay) = (lanes, None)));
    view! {
        <div class="intro" data-streamgauge-ignore>
            <div>
                <h1>"What does 30 tokens a second feel like?"</h1>
                <p>
                    "Real o200k tokens, side by side. "
                    "The "<b class="reading">"marker"</b>" moves at reading speed."
                </p>
            </div>
        </div>
        {bad_address}
        {lost}
        {no_tokenizer}
        <toolbar::Toolbar feel loading=Signal::derive(move || tokens.with(Option::is_none)) />
        <div class="lanes">
            <For each=move || names.get().into_iter().enumerate() key=|lane| *lane children=card />
        </div>
        <div class="extras" data-streamgauge-ignore>
            <bands::Bands />
            <calculators::WaitCalculator />
            <calculators::Ceiling race=race_lanes />
            <element::Snippet setup replaying />
        </div>
    }
    .into_any()
}

/// A race off screen is neither seen nor measured.
fn bring_lanes_into_view() -> Option<()> {
    let find = |selector| document().query_selector(selector).ok().flatten();
    let (transport, last_text) = (find(".transport")?, find(".lane:last-child .lane-text")?);
    let fits = transport.get_bounding_client_rect().top() >= 0.0
        && last_text.get_bounding_client_rect().bottom() <= window().inner_height().ok()?.as_f64()?;
    (!fits).then(|| transport.scroll_into_view())
}

pub fn can_replay(record: &GaugeRecord) -> bool {
    /// More than any model writes in one answer. Fewer tokens at the same moments would be another rate.
    const MOST_TOKENS: usize = 200_000;
    !track::recorded(record).is_empty() && track::tokens_in(record) <= MOST_TOKENS
}

fn tracks(setup: &Setup, replayed: Option<GaugeRecord>, tokens: &[String]) -> Vec<Track> {
    match replayed.map(|record| Track::of_record(&record, tokens)) {
        Some(recorded) => vec![recorded.clone(), recorded.evened()],
        None => setup.lanes.iter().map(|&lane| Track::of_lane(lane, tokens, setup.tokens)).collect(),
    }
}
