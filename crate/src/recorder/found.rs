//! Makes the record of an answer that was found from the screen, or of a question that nothing answered.

use super::answer::{Answer, Stage};
use super::search::{Carrier, Search};
use super::{Recorder, Request, explain, headers};
use crate::measurement::{self, About, Measurement, Stop};
use crate::record::{Outcome, Point, Transport};
use crate::screen::Sighting;
use crate::screen::discovery::Candidate;
use crate::turn::Cause;
use std::rc::Rc;

const FEWEST_REASONING_FRAMES: usize = 5;

impl Recorder {
    pub(super) fn record_found(&mut self, search: Search, found: Candidate, outcome: Outcome, ended_at: f64) {
        let (frames, hidden_tab) = found.frames();
        let carrier = found.carrier.and_then(|id| search.carrier(id));
        let asker = search.asker.clone().filter(|_| carrier.is_some());
        let (asker, mut measurement) = begin(&search, asker, carrier);
        let zero = asker.start;
        match found.deliveries() {
            Some(deliveries) => {
                let earlier = search.tape.messages[..deliveries.first().map_or(0, |first| first.0)].iter();
                let on_carrier = earlier.filter(|message| Some(message.connection) == found.carrier);
                measurement.clues.messages_before_answer =
                    Some(on_carrier.map(|message| message.at - zero).collect());
                measurement.clues.other_text_shown_at = self.other_text_shown_at(zero, &frames);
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
        let mut answer = self.ended_answer(&search, asker, carrier, measurement);
        answer.take_sightings(vec![Sighting {
            frames,
            all_shown: !hidden_tab,
            hidden_tab,
            ..Sighting::default()
        }]);
        self.count_found(answer, &search, ended_at);
    }

    /// When text first grew on screen, if it kept growing before the answer's first frame. A status line does not.
    fn other_text_shown_at(&self, zero: f64, frames: &[Point]) -> Option<f64> {
        let answer_at = frames.first()?.0;
        let news = self.screen.news_since(zero);
        news.get(FEWEST_REASONING_FRAMES - 1).filter(|last| last.0 < answer_at).map(|_| news[0].0 - zero)
    }

    /// `carrier` brought the error that the page showed instead, if it showed one.
    pub(super) fn record_failure(
        &mut self,
        search: Search,
        carrier: Option<&Candidate>,
        outcome: Outcome,
        ended_at: f64,
    ) {
        let refused = search.refusal.as_ref().map(|refusal| &refusal.carrier);
        let carrier = refused.or(carrier.and_then(|error| search.carrier(error.carrier?)));
        let (asker, mut measurement) = begin(&search, search.asker.clone(), carrier);
        measurement.stop((ended_at - asker.start).max(0.0), Stop::Declared(outcome));
        let answer = self.ended_answer(&search, asker.clone(), asker, measurement);
        self.count_found(answer, &search, ended_at);
    }

    fn ended_answer(
        &mut self,
        search: &Search,
        asker: Rc<Request>,
        carrier: Rc<Request>,
        measurement: Measurement,
    ) -> Answer {
        let zero = asker.start;
        let answer = self.new_answer(asker, carrier, zero, Some(Cause::first(search.at)), measurement);
        let (advice, stop_pressed_at) = (explain::OUT_OF_VIEW, search.stopped_at);
        Answer {
            stage: Stage::Settling,
            was_watched: true,
            has_news: false,
            advice,
            stop_pressed_at,
            ..answer
        }
    }

    fn count_found(&mut self, mut answer: Answer, search: &Search, ended_at: f64) {
        answer.examine(&self.log);
        self.submits.spend(search.at, ended_at);
        let id = answer.id;
        self.answers.push(answer);
        self.count(id, self.now);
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
            dom_nodes: submit.dom_nodes,
            ..Request::default()
        })
    });
    let source = carrier.map_or(&asker, |carrier| &carrier.request);
    let about = asker.about().or(source.about());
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
