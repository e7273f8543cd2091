//! The gauge, as signals. This is all that the site does to be measured.

use crate::browser::{download, sleep};
use crate::route;
use crate::tokenizer::Tokenizer;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::collections::BTreeMap;
use std::rc::Rc;
use streamgauge::record::Labels;
use streamgauge::{About, ExportFormat, Gauge, GaugeRecord, Options, RequestFacts};

/// The label that ties a record to the part of the page that waits for it. A fetch carries it in its query.
pub const TICKET: &str = "ticket";
const MAX_RECORDS: usize = 1000;
/// Redrawing the figures on every frame would slow the frames that are being measured.
const REFRESH_MS: f64 = 80.0;

/// Gets a request's figures, and whether they are final.
type Listener = Rc<dyn Fn(&GaugeRecord, bool)>;

struct Follower {
    labels: Labels,
    listener: Listener,
}

#[derive(Default)]
struct Followers {
    issued: u32,
    by_ticket: BTreeMap<String, Follower>,
    /// The latest figures that no listener has had yet, by record id.
    untold: BTreeMap<String, GaugeRecord>,
}

#[derive(Clone, Copy)]
pub struct Kit {
    /// Oldest first.
    pub records: RwSignal<Vec<GaugeRecord>>,
    /// The records of earlier visits are loaded.
    pub ready: RwSignal<bool>,
    gauge: StoredValue<Gauge, LocalStorage>,
    followers: StoredValue<Followers, LocalStorage>,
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
            .describe(describe)
            .tokenizer(Tokenizer::NAME, move |text| async move { tokenizer.count(&text).await });
        let gauge = streamgauge::install(options);

        let (records, ready) = (RwSignal::new(Vec::new()), RwSignal::new(false));
        let kit = Self { records, ready, followers, gauge: StoredValue::new_local(gauge.clone()) };
        gauge.on_progress(move |so_far| kit.tell_soon(so_far)).detach();
        gauge.on_record(move |record| kit.keep(record)).detach();
        spawn_local(async move {
            gauge.ready().await;
            records.set(gauge.records());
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
        followers.by_ticket.insert(ticket, Follower { labels: labels.clone(), listener: Rc::new(listener) });
        labels
    }

    pub fn download_jsonl(self) {
        download("streamgauge.jsonl", &self.gauge().export(ExportFormat::Jsonl));
    }

    pub fn clear(self) {
        self.gauge().clear();
        self.records.set(Vec::new());
    }

    fn keep(self, record: &GaugeRecord) {
        self.records.update(|all| {
            all.push(record.clone());
            all.drain(..all.len().saturating_sub(MAX_RECORDS));
        });
        self.tell(record, true);
        self.followers
            .update_value(|all| drop(record.labels.get(TICKET).map(|ticket| all.by_ticket.remove(ticket))));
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
        let find = |all: &Followers| Some(all.by_ticket.get(record.labels.get(TICKET)?)?.listener.clone());
        if let Some(listener) = self.followers.with_value(find) {
            listener(record, is_final);
        }
    }
}
