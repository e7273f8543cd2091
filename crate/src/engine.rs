//! A [`Recorder`] as a page talks to it: a batch of events goes in and a reply comes out, both as JSON.

use crate::capture::{Event, File, Input, Setup};
use crate::json::Surrogates;
use crate::recorder::{Config, Memory, Output, Recorder, Wants};
use serde::{Deserialize, Serialize};

pub struct Engine {
    recorder: Recorder,
    /// With `keepCapture`.
    capture: Option<File>,
}

#[derive(Deserialize)]
struct Batch {
    ask: Ask,
    events: Vec<(f64, Input)>,
}

/// What the reply should hold beside the records.
#[derive(Deserialize)]
struct Ask {
    progress: bool,
    capture: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    #[cfg_attr(feature = "typescript", ts(type = "object[]"))]
    outputs: Vec<Output>,
    wants: Wants,
    /// Send a batch at this moment, even if nothing has happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    wake: Option<f64>,
    /// No turn is open.
    is_idle: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "unknown"))]
    memory: Option<Memory>,
}

impl Engine {
    /// `configure` adds what JSON cannot carry, such as the app's decoder.
    pub fn new(setup: &str, configure: impl FnOnce(&mut Config)) -> serde_json::Result<Self> {
        let mut setup: Setup = serde_json::from_str(&Surrogates::default().mend(setup))?;
        let mut config = setup.config();
        configure(&mut config);
        let capture = setup.keep_capture.then(|| File::new(&setup));
        let mut recorder = Recorder::new(config);
        if let Some(memory) = setup.memory.take() {
            recorder.recall(memory);
        }
        if capture.is_some() {
            recorder.note_relevance();
        }
        Ok(Self { recorder, capture })
    }

    /// `bytes` are the chunks that the batch names, end to end.
    pub fn step(&mut self, batch: &str, mut bytes: &[u8]) -> serde_json::Result<String> {
        let size = batch.len() + bytes.len();
        let Batch { ask, mut events } = serde_json::from_str(&Surrogates::default().mend(batch))?;
        for (_, input) in &mut events {
            if let Input::On(id, Event::Chunk(length)) = *input {
                let chunk = bytes.split_off(..length as usize).unwrap_or_default();
                *input = Input::On(id, Event::Bytes(chunk.into()));
            }
        }
        self.capture.iter_mut().for_each(|capture| capture.add(&events, size));

        let recorder = &mut self.recorder;
        let mut outputs: Vec<Output> =
            events.into_iter().flat_map(|(at, input)| recorder.handle(input, at)).collect();
        if ask.progress {
            outputs.extend(recorder.progress());
        }
        if let Some(capture) = &mut self.capture {
            outputs.iter().filter_map(Output::record).for_each(|record| capture.note_hash(record));
            let relevance = recorder.relevance().filter(|_| ask.capture);
            outputs.extend(relevance.map(|relevance| Output::Capture(capture.write(relevance))));
        }
        let (wants, wake, is_idle) = (recorder.wants(), recorder.due(), !recorder.has_open_turn());
        serde_json::to_string(&Reply { outputs, wants, wake, is_idle, memory: recorder.memory() })
    }
}
