//! Makes the record of an answer that was found from the screen, or of a question that nothing answered.

use super::search::{Carrier, Search};
use super::{PageLog, Recorder, Request, Sighting, headers};
use crate::discovery::Candidate;
use crate::measurement::{self, About, Measurement, Stop};
use crate::record::{Outcome, Transport};
use std::rc::Rc;

impl Recorder {
    pub(super) fn record_found(
        &mut self,
        search: Search,
        found: Candidate,
        outcome: Outcome,
        ended_at: f64,
        log: &PageLog,
        now: f64,
    ) {
        let (frames, hidden_tab) = found.frames();
        let carrier = found.carrier.and_then(|id| search.carrier(id));
        let asker = search.asker.clone().filter(|_| carrier.is_some());
        let (asker, mut measurement) = begin(&search, asker, carrier);
        let zero = asker.start;
        match found.deliveries() {
            Some(deliveries) => {
                let first = deliveries.first().map_or(0, |delivery| delivery.0);
                let earlier = search.tape.messages[..first].iter();
                let on_carrier = earlier.filter(|message| Some(message.connection) == found.carrier);
                measurement.clues.messages_before_answer =
                    Some(on_carrier.map(|message| message.at - zero).collect());
                for (index, text) in deliveries {
                    let message = &search.tape.messages[index];
                    measurement.arrived(message.at - zero, message.bytes, text);
                }
            }
            None => measurement.shown_only(&found.text),
        }
        // Without the moments of its arrival, it ends with the last text that was seen.
        let ended_at = frames.last().filter(|_| carrier.is_none()).map_or(ended_at, |frame| frame.0);
        measurement.stop(ended_at - zero, Stop::Declared(outcome));

        let carrier = carrier.map_or(asker.clone(), |carrier| carrier.request.clone());
        let mut answer = self.ended_answer(search.at, asker, carrier, measurement);
        answer.take_sighting(Sighting { frames, all_shown: !hidden_tab, hidden_tab, ..Sighting::default() });
        answer.examine(log);
        self.submits.spend(search.at, ended_at);
        self.count_found(answer, now);
    }

    pub(super) fn record_silence(&mut self, search: Search, log: &PageLog, now: f64) {
        let (asker, mut measurement) = begin(&search, search.asker.clone(), None);
        let (outcome, ended_at) = search.silence(now);
        measurement.stop((ended_at - asker.start).max(0.0), Stop::Declared(outcome));
        let mut answer = self.ended_answer(search.at, asker.clone(), asker, measurement);
        answer.examine(log);
        self.submits.spend(search.at, ended_at);
        self.count_found(answer, now);
    }
}

/// The request from which the record counts, which is the submit itself if none held the prompt.
fn begin(
    search: &Search,
    asker: Option<Rc<Request>>,
    carrier: Option<&Carrier>,
) -> (Rc<Request>, Measurement) {
    let submit = &search.submit;
    let asker = asker.unwrap_or_else(|| {
        let source = carrier.map(|carrier| &carrier.request);
        Rc::new(Request {
            start: search.at,
            epoch: submit.epoch,
            page: submit.url.splitn(4, '/').nth(3).map(|path| ["/", path].concat()),
            page_name: submit.page_name.clone(),
            url: source.map_or(&submit.url, |source| &source.url).clone(),
            transport: source.map_or(Transport::Screen, |source| source.transport.clone()),
            ..Request::default()
        })
    });
    let source = carrier.map_or(&asker, |carrier| &carrier.request);
    let about = asker.about.clone().or(source.about.clone());
    let typed = About { prompt: search.is_typed().then(|| submit.text.clone()), ..About::default() };
    let is_opened_for_it = source.start > asker.start && source.transport != Transport::WebSocket;
    let request = measurement::Request {
        url: asker.url.clone(),
        transport: source.transport.clone(),
        posted: asker.is_post(),
        matched: true,
        about: About { background: Some(false), ..about.or(typed) },
        input_delay: Some((asker.start - search.at).max(0.0)),
        stream_request: is_opened_for_it.then(|| source.start - asker.start),
    };
    let mut measurement = Measurement::from_screen(request);
    measurement.read_request(asker.body.as_deref());
    measurement.trace_context = headers::trace_context(&asker.headers);
    if let Some(head) = carrier.and_then(|carrier| carrier.head.as_ref()) {
        let header = |name: &str| headers::get(&head.headers, name);
        if source.start >= asker.start && source.transport != Transport::WebSocket {
            measurement.headers(head.at - asker.start, head.status, &header);
            measurement.clues.server_timing = headers::server_timing(&head.headers);
        } else {
            measurement.join(true, head.status, &header);
        }
    }
    (asker, measurement)
}
