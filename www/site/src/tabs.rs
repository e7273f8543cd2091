//! Tabs share one stored log, which each reads only as it starts. So each tells the others what it changes.

use gloo_events::EventListener;
use serde::{Deserialize, Serialize};
use streamgauge::GaugeRecord;
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

#[derive(Serialize, Deserialize)]
pub enum News {
    Record(Box<GaugeRecord>),
    Cleared,
}

pub struct Tabs(Option<(BroadcastChannel, EventListener)>);

impl Tabs {
    pub fn join(hear: impl Fn(News) + 'static) -> Self {
        Self(BroadcastChannel::new("streamgauge-site").ok().map(|channel| {
            let listener = EventListener::new(&channel, "message", move |event| {
                let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
                serde_json::from_str(&json).into_iter().for_each(&hear);
            });
            (channel, listener)
        }))
    }

    pub fn tell(&self, news: &News) {
        if let (Some((channel, _)), Ok(json)) = (&self.0, serde_json::to_string(news)) {
            channel.post_message(&json.into()).ok();
        }
    }
}
