//! The gauge, as signals. This is all that the site does to be measured.

use crate::browser::{download, sleep};
use crate::route;
use crate::tabs::{News, Tabs};
use crate::tokenizer::Tokenizer;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::collections::BTreeMap;
use std::rc::Rc;
use streamgauge::record::{FoundBy, Labels};
use streamgauge::report::parse_time;
use streamgauge::{About, Gauge, GaugeRecord, Options, RequestFacts};

/// The label that ties a record to the part of the page that waits for it. A fetch carries it in its query.
pub const TICKET: &str = "ticket";
/// Marks a lane of a race. It is measured, but is no request, and so stays out of the log.
pub const LANE_LABEL: (&str, &str) = ("view", "feel");
pub const MAX_RECORDS: usize = 1000;
/// Redrawing the figures on every frame would slow the frames that are being measured.
const REFRESH_MS: f64 = 80.0;
/// How long a busy page may take to act on a key or a click.
const SAME_ACTION_MS: f64 = 2000.0;

/// Gets a request's figures, and whether they are final.
type Listener = Rc<dyn Fn(&GaugeRecord, bool)>;

struct Follower {
    labels: Labels,
    listener: Listener,
    /// In milliseconds since 1970.
    asked_at: f64,
}

#[derive(Default)]
struct Followers {
    issued: u32,
    by_ticket: BTreeMap<String, Follower>,
    /// The latest figures that no listener has had yet, by record id.
    untold: BTreeMap<String, GaugeRecord>,
}

impl Followers {
    fn ticket_of(&self, record: &GaugeRecord) -> Option<String> {
        record.labels.get(TICKET).or_else(|| self.asked_with(record)).cloned()
    }

    /// An answer that is found from the screen may have had no request to carry its ticket, and its record may
    /// come after the next question. So it is known by the time of the user's action.
    fn asked_with(&self, record: &GaugeRecord) -> Option<&String> {
        let started =
            parse_time(&record.started_at).ok().filter(|_| record.found_by == Some(FoundBy::Screen))?;
        let acted = started - record.input_delay_ms.unwrap_or(0.0);
        let gaps =
            self.by_ticket.iter().map(|(ticket, follower)| ((follower.asked_at - acted).abs(), ticket));
        Some(gaps.filter(|(gap, _)| *gap <= SAME_ACTION_MS).min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }
}

#[derive(Clone, Copy)]
pub struct Kit {
    /// This browser's, whichever tab made them. Oldest first.
    pub records: RwSignal<Vec<GaugeRecord>>,
    /// The records of earlier visits are loaded.
    pub ready: RwSignal<bool>,
    gauge: StoredValue<Gauge, LocalStorage>,
    followers: StoredValue<Followers, LocalStorage>,
    tabs: StoredValue<Tabs, LocalStorage>,
}

impl Kit {
    pub fn install(tokenizer: Tokenizer) -> Self {
        let followers = StoredValue::new_local(Followers::default());
        let describe = move |request: &RequestFacts| {
            let ticket =
                request.url.split_once('?').and_then(|(_, query)| route::values(query, TICKET).pop());
            let labels = followers.with_value(|all| Some(all.by_ticket.get(&ticket?)?.labels.clone()));
            Some(About { labels, ..About::default() })
        };
        let options = Options::default()
            .persist(true)
            .max_records(MAX_RECORDS as u32)
            .keep(|record| !is_lane(record))
            .describe(describe)
            .composer(".composer textarea")
            .tokenizer(Tokenizer::NAME, move |text| async move { tokenizer.count(&text).await });
        let gauge = streamgauge::install(options);

        let (records, ready) = (RwSignal::new(Vec::new()), RwSignal::new(false));
        let tabs = StoredValue::new_local(Tabs::join(move |news| apply(records, news)));
        let kit = Self { records, ready, followers, tabs, gauge: StoredValue::new_local(gauge.clone()) };
        gauge.on_progress(move |so_far| kit.tell_soon(so_far)).detach();
        gauge.on_record(move |record| kit.keep(record)).detach();
        spawn_local(async move {
            gauge.ready().await;
            // Another tab may have told of a record while the stored ones were loading.
            let told = records.try_update(|all| std::mem::replace(all, gauge.records())).unwrap_or_default();
            told.into_iter().for_each(|record| apply(records, News::Record(record.into())));
            ready.set(true);
        });
        kit
    }

    pub fn gauge(self) -> Gauge {
        self.gauge.get_value()
    }

    /// Returns the labels to give one request. The listener hears of that request alone.
    pub fn follow(self, labels: &[(&str, &str)], listener: impl Fn(&GaugeRecord, bool) + 'static) -> Labels {
        let mut followers = self.followers.write_value();
        followers.issued += 1;
        let ticket = followers.issued.to_string();
        let labels: Labels =
            labels.iter().chain(&[(TICKET, &*ticket)]).map(|&(k, v)| (k.into(), v.into())).collect();
        let follower =
            Follower { labels: labels.clone(), listener: Rc::new(listener), asked_at: Date::now() };
        followers.by_ticket.insert(ticket, follower);
        labels
    }

    pub fn download_jsonl(self) {
        let line = |record| Some(serde_json::to_string(record).ok()? + "\n");
        download("streamgauge.jsonl", &self.records.read().iter().filter_map(line).collect::<String>());
    }

    pub fn clear(self) {
        self.gauge().clear();
        self.spread(News::Cleared);
    }

    fn spread(self, news: News) {
        self.tabs.with_value(|tabs| tabs.tell(&news));
        apply(self.records, news);
    }

    fn keep(self, record: &GaugeRecord) {
        if !is_lane(record) {
            self.spread(News::Record(record.clone().into()));
        }
        self.tell(record, true);
        self.followers
            .update_value(|all| drop(all.ticket_of(record).map(|ticket| all.by_ticket.remove(&ticket))));
    }

    fn tell_soon(self, so_far: &GaugeRecord) {
        let mut followers = self.followers.write_value();
        if followers.untold.is_empty() {
            spawn_local(async move {
                sleep(REFRESH_MS).await;
                let untold = std::mem::take(&mut self.followers.write_value().untold);
                untold.values().for_each(|so_far| self.tell(so_far, false));
            });
        }
        followers.untold.insert(so_far.id.clone(), so_far.clone());
    }

    fn tell(self, record: &GaugeRecord, is_final: bool) {
        let find = |all: &Followers| Some(all.by_ticket.get(&all.ticket_of(record)?)?.listener.clone());
        if let Some(listener) = self.followers.with_value(find) {
            listener(record, is_final);
        }
    }
}

fn apply(records: RwSignal<Vec<GaugeRecord>>, news: News) {
    records.update(|all| match news {
        News::Record(record) if all.iter().any(|known| known.id == record.id) => {}
        News::Record(record) => {
            all.push(*record);
            all.drain(..all.len().saturating_sub(MAX_RECORDS));
        }
        News::Cleared => all.clear(),
    });
}

pub fn is_lane(record: &GaugeRecord) -> bool {
    record.labels.get(LANE_LABEL.0).is_some_and(|view| view == LANE_LABEL.1)
}
