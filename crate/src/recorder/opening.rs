//! Begins an answer: what its times count from, and which action of the reader's it belongs to.

use super::answer::{Answer, Stage};
use super::connection::Phase;
use super::{Recorder, Request, headers};
use crate::measurement::{self, About, Context, Measurement};
use crate::privacy::hash;
use crate::record::{Transport, iso_time};
use crate::turn::Cause;
use std::rc::Rc;

const ID_DIGITS: usize = 16;

/// What an answer's times are counted from.
pub enum Origin {
    Asked(Rc<Request>),
    /// It came on an open connection, and no request for it was seen.
    Unknown,
    /// It is the rest of an answer whose connection was lost.
    Resumed,
}

impl Request {
    pub(super) fn about(&self) -> About {
        About::from_json(&self.about)
    }
}

impl Recorder {
    pub(super) fn open_answer(&mut self, origin: Origin, carrier: Rc<Request>, at: f64) {
        let (asker, zero, cause) = match &origin {
            Origin::Asked(asker) => {
                self.drop_cancelled_twin(asker);
                self.unwatch_replaced(asker, at);
                (asker.clone(), asker.start, self.cause_of(asker))
            }
            _ => (carrier.clone(), at, None),
        };
        let mut about = asker.about().or(carrier.about());
        about.resumed = about.resumed.or(matches!(origin, Origin::Resumed).then_some(true));
        let connection = self.connections.iter().find(|connection| connection.request.id == carrier.id);
        let underway = connection.filter(|connection| connection.phase != Phase::First);
        let request = measurement::Request {
            url: asker.url.clone(),
            transport: carrier.transport.clone(),
            posted: asker.is_post() && underway.is_none(),
            matched: asker.matched || carrier.matched,
            about,
            input_delay: cause.and_then(|cause| cause.input_delay(zero)),
            stream_request: (carrier.start > zero).then(|| carrier.start - zero),
        };
        // Any other stream may be an idle subscription, and costs nothing until it proves to be an answer.
        let is_expected = (request.posted || request.matched) && underway.is_none();
        let decoders = self.config.decoders.as_ref().filter(|_| carrier.transport != Transport::Manual);
        let mut measurement = Measurement::new(request, decoders.and_then(|decoders| decoders(&carrier)));
        measurement.read_request(asker.body.as_deref());
        measurement.trace_context = headers::trace_context(&asker.headers);
        if let Some(connection) = underway {
            let head = connection.head.as_ref();
            let header = |name: &str| headers::get(&head?.headers, name);
            measurement.join(matches!(origin, Origin::Asked(_)), head.map_or(0, |head| head.status), &header);
        }
        let answer = self.new_answer(asker, carrier, zero, cause, measurement);
        self.answers.push(Answer { is_expected, last_read_at: at, ..answer });
    }

    pub(super) fn new_answer(
        &mut self,
        asker: Rc<Request>,
        carrier: Rc<Request>,
        zero: f64,
        cause: Option<Cause>,
        mut measurement: Measurement,
    ) -> Answer {
        measurement.set_page(asker.page.as_deref(), asker.page_name.as_deref());
        // From the capture alone, so that a recorder which takes over from this one gives the same id.
        let name = format!("{} {} {zero}", self.handled, carrier.id);
        let id = hash(&self.config.seed, &name)[..ID_DIGITS].to_owned();
        Answer {
            id: self.new_id(),
            zero,
            stream_id: String::new(),
            cause,
            task: self.tasks.running_at(zero),
            measurement,
            context: Context {
                id,
                started_at: iso_time(asker.epoch + zero).unwrap_or_default(),
                ..Context::default()
            },
            stage: Stage::Open,
            is_expected: false,
            watch: None,
            was_watched: false,
            is_aside: false,
            advice: "",
            retry_after_ms: 0.0,
            stop_pressed_at: None,
            has_news: true,
            last_read_at: zero,
            asker,
            carrier,
        }
    }

    fn cause_of(&mut self, request: &Request) -> Option<Cause> {
        // An app may run a tool and ask again before the response that called for it has closed.
        for answer in self.answers.iter().filter(|answer| answer.stage == Stage::Open) {
            if let Some(cause) =
                answer.cause.filter(|_| answer.measurement.awaits_tool() && answer.measurement.has_finished())
            {
                self.turns.hand_over(cause.action, answer.handover(&self.submits, answer.last_read_at));
            }
        }
        self.turns.cause_of(request, self.submits.explanation_of(request))
    }

    /// A request that is cancelled at once and made again, as React's strict mode does, counts for nothing.
    fn drop_cancelled_twin(&mut self, request: &Request) {
        let twin = self
            .answers
            .iter()
            .find(|answer| answer.was_cancelled_at_once() && answer.asker.is_twin_of(request));
        if let Some(id) = twin.map(|answer| answer.id) {
            self.discard(id);
        }
    }
}
