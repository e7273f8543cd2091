//! Plays tracks against one clock, and hands their text to the kit as a socket would.

use super::track::Track;
use crate::browser::{now, painted, sleep};
use crate::format::{or_none, rate};
use crate::kit::{Kit, LANE_LABEL};
use crate::readout::Measurement;
use leptos::prelude::*;
use leptos::task::spawn_local;
use streamgauge::{About, Answer, Delta, Outcome, Usage};
use streamgauge_simulation::READING_RATE;

/// Browsers run no timer sooner, and the stopwatch needs none later.
const TICK_MS: (f64, f64) = (4.0, 50.0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    Running,
    Paused,
    Finished,
}

#[derive(Clone, Copy, Default)]
pub struct Runner {
    pub track: RwSignal<Track>,
    /// Counts restarts. What belongs to an earlier round, text or a late record, is no longer wanted.
    pub round: RwSignal<u32>,
    /// Tokens on screen.
    pub shown: RwSignal<usize>,
    /// Tokens that a reader would have read, and how long they have had nothing to read.
    pub read: RwSignal<f64>,
    pub waited_ms: RwSignal<f64>,
    pub measurement: RwSignal<Option<Measurement>>,
    /// A pause ended the measurement early.
    pub interrupted: RwSignal<bool>,
}

#[derive(Clone, Copy)]
pub struct Race {
    pub runners: [Runner; 4],
    pub state: RwSignal<State>,
    pub elapsed: RwSignal<f64>,
    /// Counts starts and stops, so that a loop that was stopped knows it.
    stint: StoredValue<u32>,
    kit: Option<Kit>,
}

impl Race {
    pub fn new(kit: Option<Kit>) -> Self {
        Self {
            runners: Default::default(),
            state: RwSignal::new(State::Ready),
            elapsed: RwSignal::new(0.0),
            stint: StoredValue::new(0),
            kit,
        }
    }

    pub fn load(self, tracks: Vec<Track>) {
        self.rewind();
        let mut tracks = tracks.into_iter();
        self.runners.iter().for_each(|runner| runner.track.set(tracks.next().unwrap_or_default()));
    }

    pub fn is_loaded(self) -> bool {
        self.runners[0].track.with(|track| !track.tokens.is_empty())
    }

    pub fn toggle(self) {
        match self.state.get_untracked() {
            State::Running => self.halt(State::Paused),
            State::Paused => spawn_local(self.run(self.elapsed.get_untracked() == 0.0)),
            State::Ready | State::Finished => self.restart(),
        }
    }

    pub fn restart(self) {
        self.rewind();
        if untrack(|| self.is_loaded()) {
            spawn_local(self.run(true));
        }
    }

    fn halt(self, state: State) {
        self.stint.update_value(|stint| *stint += 1);
        self.state.set(state);
    }

    fn rewind(self) {
        self.halt(State::Ready);
        self.elapsed.set(0.0);
        for runner in self.runners {
            runner.round.update(|round| *round += 1);
            runner.shown.set(0);
            runner.read.set(0.0);
            runner.waited_ms.set(0.0);
            runner.measurement.set(None);
            runner.interrupted.set(false);
        }
    }

    /// The kit's clock cannot be paused, so only a run from the start is measured, and only up to a pause.
    async fn run(self, from_start: bool) {
        if self.stint.is_disposed() {
            return;
        }
        self.halt(State::Running);
        let (stint, round) = (self.stint.try_get_value(), self.runners[0].round.try_get_untracked());
        if from_start {
            // If the last run's first word stayed on screen, this run's would never be seen to appear.
            sleep(TICK_MS.1).await;
            painted().await;
            if self.stint.try_get_value() != stint {
                return;
            }
        }
        let mut answers = self.runners.map(|runner| from_start.then(|| self.measure(runner)).flatten());
        let zero = now() - self.elapsed.get_untracked();
        while self.stint.try_get_value() == stint {
            // A hidden tab's timers run once a second.
            if document().hidden() {
                self.halt(State::Paused);
                break;
            }
            let (before, elapsed) = (self.elapsed.get_untracked(), now() - zero);
            self.elapsed.set(elapsed);
            let next = self
                .runners
                .iter()
                .zip(&mut answers)
                .filter_map(|(runner, answer)| runner.advance(before, elapsed, answer));
            match next.reduce(f64::min) {
                Some(moment) => sleep((zero + moment - now()).clamp(TICK_MS.0, TICK_MS.1)).await,
                None => self.halt(State::Finished),
            }
        }
        for (runner, answer) in self.runners.iter().zip(answers) {
            if let Some(answer) = answer {
                answer.end(Outcome::Aborted);
                runner.interrupted.try_set(runner.round.try_get_untracked() == round);
            }
        }
    }

    fn measure(self, runner: Runner) -> Option<Answer> {
        let track = runner.track.read_untracked();
        let kit = self.kit.filter(|_| !track.tokens.is_empty())?;
        let round = runner.round.try_get_untracked();
        let labels = kit.follow(&[LANE_LABEL], move |record, is_final| {
            if runner.round.try_get_untracked() == round {
                runner.measurement.set(Some(Measurement {
                    record: record.clone(),
                    is_final,
                    ..Default::default()
                }));
            }
        });
        let model = format!("lane at {}/s", or_none(track.rate, rate).trim_end_matches(".0"));
        let about = About {
            endpoint: Some("lane".into()),
            model: Some(model),
            labels: Some(labels),
            ..About::default()
        };
        Some(kit.gauge().begin(about))
    }
}

impl Runner {
    /// Shows what is due, and returns when the next token is.
    fn advance(self, before: f64, elapsed: f64, answer: &mut Option<Answer>) -> Option<f64> {
        let track = self.track.read_untracked();
        let (shown, due) = (self.shown.get_untracked(), track.due(elapsed));

        let could_read = self.read.get_untracked() + (elapsed - before) * READING_RATE / 1000.0;
        self.read.set(could_read.min(shown as f64));
        if could_read > shown as f64 && shown < track.tokens.len() {
            self.waited_ms.update(|waited| *waited += (could_read - shown as f64) * 1000.0 / READING_RATE);
        }

        if due > shown {
            if let Some(answer) = answer {
                let (output, reasoning) = (Some(due as u32 + track.hidden_tokens), Some(track.hidden_tokens));
                let usage = Some(Usage { output, reasoning, ..Usage::default() });
                answer.push(Delta {
                    answer: Some(track.tokens[shown..due].concat()),
                    usage,
                    ..Delta::default()
                });
            }
            self.shown.set(due);
        }
        if let Some(answer) = answer.take_if(|_| due == track.tokens.len()) {
            answer.end(Outcome::Complete);
        }
        track.moments.get(due).copied()
    }
}
