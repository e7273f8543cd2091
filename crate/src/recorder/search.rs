//! One submit that no known format has claimed: what has happened since, and whether its answer is final.

use super::connection::{Connection, Head};
use super::evidence::PageLog;
use super::submit::{CLOCK_STEP_MS, WAITS_MS};
use super::{ConnectionId, Request, Sign, Submit, headers};
use crate::measurement::Stop;
use crate::record::Outcome;
use crate::screen::discovery::{Brief, Candidate, Choice, Part, Prompt, Question, Tape, choose};
use std::rc::Rc;

/// With no other sign, an answer has ended when it has not grown for this long.
pub const QUIET_MS: f64 = 5000.0;
/// After a sign of the end, a page may still be typing.
pub const QUIET_AFTER_SIGN_MS: f64 = 400.0;
/// The same for text that has no ending yet, since a sign may be given early.
const QUIET_IN_MID_SENTENCE_MS: f64 = 2000.0;
/// A stall is waited out this long while the page says that it is busy, or the text may be only a tool's.
const QUIET_WHILE_BUSY_MS: f64 = 30_000.0;
/// And this long while the response to the question's own request is open.
const QUIET_WHILE_OPEN_MS: f64 = 15_000.0;
/// A click that has sent nothing after this long has asked nothing.
const CLICK_WAITS_MS: f64 = 5000.0;
/// With no other sign, a line that is too short for a whole answer may be a preamble, and waits as an open response does.
const LONGEST_PREAMBLE_CHARS: usize = 120;
/// After a refusal, the time in which the page may show it, or say that it is trying again.
const QUIET_AFTER_REFUSAL_MS: f64 = 1000.0;
const MOST_CARRIERS: usize = 1024;

/// A connection that has delivered something.
pub struct Carrier {
    pub request: Rc<Request>,
    pub head: Option<Head>,
    pub end: Option<(Stop, f64)>,
    pub messages: usize,
}

/// The request that held the question was answered with an error status.
pub struct Refusal {
    pub carrier: Carrier,
    /// Until then the page may ask again.
    until: f64,
}

#[derive(Default)]
pub struct Search {
    pub at: f64,
    pub submit: Submit,
    pub prompt: Prompt,
    /// Its box is known to be a chat's.
    pub is_chat: bool,
    /// The request or message that holds the prompt.
    pub asker: Option<Rc<Request>>,
    /// The latest such request, which after a refusal is a retry.
    pub attempt: Option<Rc<Request>>,
    pub refusal: Option<Refusal>,
    /// It was typed while another question was being answered, and may not be sent until that is done.
    pub is_queued: bool,
    pub tape: Tape,
    pub carriers: Vec<Carrier>,
    /// Connections whose answers have records of their own.
    pub taken: Vec<ConnectionId>,
    /// The app has left out a request meanwhile, which may have carried the answer.
    pub has_blind_spot: bool,
    pub has_sent_something: bool,
    /// When the next question was asked.
    pub followed_at: Option<f64>,
    /// The answer as it stood at the user's last action, which may have taken it off the screen.
    pub kept: Option<Box<Candidate>>,
    pub is_explained: bool,
    pub due: f64,
    pub is_emptied: bool,
    busy_since: Option<f64>,
    idle_since: Option<f64>,
    /// The socket that took the question was closed with an error code.
    socket_failed_at: Option<f64>,
    pub stopped_at: Option<f64>,
}

pub enum Verdict {
    Wait(f64),
    /// With how and when it ended.
    Answered(Box<Candidate>, Outcome, f64),
    /// The page showed an error, or the server refused. With the moment.
    Failed(f64),
    Unanswered,
}

impl Search {
    pub fn new(submit: Submit, is_chat: bool, at: f64) -> Self {
        Self { at, prompt: Prompt::new(&submit.text), submit, is_chat, due: at + QUIET_MS, ..Self::default() }
    }

    pub fn is_typed(&self) -> bool {
        self.submit.composer.is_some()
    }

    /// The page has acted on it as on a question.
    pub fn was_sent(&self) -> bool {
        self.asker.is_some() || self.was_taken()
    }

    /// The page has taken the text, as a chat does and a form or a search box does not.
    pub fn was_taken(&self) -> bool {
        self.is_emptied || self.busy_since.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.busy_since.is_some() && self.idle_since.is_none()
    }

    /// It has been sent, or nothing says that the page is holding it back.
    pub fn is_under_way(&self) -> bool {
        !self.is_queued || self.asker.is_some()
    }

    pub fn responded(&mut self, id: ConnectionId, head: &Head) {
        let Some(request) = self.attempt.clone().filter(|attempt| attempt.id == id && head.status >= 400)
        else {
            return;
        };
        let until =
            head.at + headers::retry_after_ms(&head.headers).min(WAITS_MS / 2.0) + QUIET_AFTER_REFUSAL_MS;
        self.refusal = Some(Refusal {
            carrier: Carrier { request, head: Some(head.clone()), end: None, messages: 0 },
            until,
        });
        self.look_by(until);
    }

    pub fn look_by(&mut self, at: f64) {
        self.due = self.due.min(at);
    }

    pub fn signed(&mut self, sign: Sign, at: f64) {
        match sign {
            Sign::Emptied => return self.is_emptied = true,
            Sign::Busy => return (self.busy_since, self.idle_since) = (Some(at), None),
            Sign::Idle => self.idle_since = self.busy_since.map(|_| at),
            Sign::Stopped => self.stopped_at = self.stopped_at.or(Some(at)),
        }
        self.look_by(at + QUIET_AFTER_SIGN_MS);
    }

    pub fn received(&mut self, connection: &Connection, bytes: &[u8], at: f64) {
        let id = connection.request.id;
        if self.tape.is_full() || at + CLOCK_STEP_MS < self.at {
            return;
        }
        let is_crowded = self.carriers.len() == MOST_CARRIERS;
        match self.carriers.iter_mut().rfind(|carrier| carrier.request.id == id) {
            Some(carrier) => carrier.messages += 1,
            None if is_crowded => return,
            None => {
                let (request, head) = (connection.request.clone(), connection.head.clone());
                self.carriers.push(Carrier { request, head, end: None, messages: 1 });
            }
        }
        self.tape.push(id, bytes, at, &self.prompt);
        if self.tape.messages.last().is_some_and(|message| message.is_error) {
            self.look_by(at + QUIET_AFTER_SIGN_MS);
        }
    }

    pub fn ended(&mut self, id: ConnectionId, stop: &Stop, at: f64) {
        if let Some(carrier) = self.carriers.iter_mut().rfind(|carrier| carrier.request.id == id) {
            carrier.end = Some((stop.clone(), at));
            self.look_by(at + QUIET_AFTER_SIGN_MS);
        }
    }

    pub fn socket_failed(&mut self, socket: &Request, at: f64) {
        if self.attempt.as_ref().is_some_and(|attempt| attempt.url == socket.url) {
            self.socket_failed_at = Some(at);
        }
    }

    pub fn carrier(&self, id: ConnectionId) -> Option<&Carrier> {
        self.carriers.iter().rfind(|carrier| carrier.request.id == id)
    }

    /// The best answer in the page's new text, or else the one that was there at the user's last action.
    pub fn choose(&self, outline: &[Part], questions: &[Question], look: &str, log: &PageLog) -> Choice {
        let is_question = self.was_sent() || self.is_typed() && self.has_sent_something;
        let brief = Brief {
            prompt: &self.prompt,
            tape: &self.tape,
            during: self.asker.as_ref().filter(|_| self.is_queued).map_or(self.at, |asker| asker.start)
                ..self.followed_at.unwrap_or(f64::INFINITY),
            asked_at: self.asker.as_ref().map_or(self.at, |asker| asker.start) - CLOCK_STEP_MS,
            questions,
            keys: &log.keys_since(self.at),
            is_chat: self.is_chat,
            is_emptied: self.is_emptied,
            was_taken: self.was_taken(),
            takes_whole: self.is_chat && is_question && self.refusal.is_none(),
            takes_unseen: self.was_sent() && !self.has_blind_spot && self.taken.is_empty(),
            unseen_needs_echo: self.asker.is_some() && !self.is_chat && self.busy_since.is_none(),
            taken: &self.taken,
            look,
        };
        let mut choice = choose(outline, &brief);
        let found =
            choice.answer.take().filter(|_| (is_question || self.has_sent_something) && self.is_under_way());
        let goes_on = |found: &Candidate, kept: &Candidate| {
            let is_same = found.first_at() == kept.first_at();
            if is_same { found.text.len() >= kept.text.len() } else { self.followed_at.is_none() }
        };
        let goes_on = |found: &Candidate| self.kept.as_ref().is_none_or(|kept| goes_on(found, kept));
        Choice { answer: found.filter(|found| goes_on(found)).or(self.kept.clone()), ..choice }
    }

    /// When it failed, and from when that is sure.
    fn failure(&self, choice: &Choice) -> Option<(f64, f64)> {
        // A page may type out its error as it does an answer, so after a refusal only text from the wire counts.
        let is_answered = choice
            .answer
            .as_ref()
            .is_some_and(|answer| self.refusal.is_none() || answer.is_streamed && answer.carrier.is_some());
        let is_chat = self.is_chat || choice.has_echo && self.was_taken();
        let refusal = self
            .refusal
            .as_ref()
            .and_then(|refusal| Some((refusal.carrier.head.as_ref()?.at, refusal.until)));
        let error = choice.error.as_ref().map(|error| {
            (
                error.first_at(),
                error.last_at() + if self.is_busy() { QUIET_MS } else { QUIET_AFTER_REFUSAL_MS },
            )
        });
        // A page may show nothing of an error, and only stop saying that it is busy.
        let unshown = self.idle_since.and_then(|idle| {
            let error = self.tape.messages.iter().rfind(|message| message.is_error && message.at <= idle)?;
            Some((error.at, idle + QUIET_MS))
        });
        let closed = self.socket_failed_at.map(|at| (at, at + QUIET_MS));
        refusal
            .or(error)
            .or(unshown)
            .or(closed)
            .filter(|_| is_chat && !is_answered && self.stopped_at.is_none())
    }

    pub fn judge(&self, choice: &Choice, now: f64) -> Verdict {
        if let Some((failed_at, sure_at)) = self.failure(choice) {
            return if now >= sure_at || self.followed_at.is_some() {
                Verdict::Failed(failed_at)
            } else {
                Verdict::Wait(sure_at)
            };
        }
        let Some(answer) = choice.answer.clone() else {
            let is_idle_click = !self.is_typed() && !self.was_sent() && !self.has_sent_something;
            let lapses = self.at + if is_idle_click { CLICK_WAITS_MS } else { WAITS_MS };
            let lapses = self.followed_at.or(self.stopped_at).map_or(lapses, |at| at + QUIET_AFTER_SIGN_MS);
            return if now >= lapses { Verdict::Unanswered } else { Verdict::Wait(lapses) };
        };
        let arrival = answer.last_arrival(&self.tape);
        let grew_at = answer.last_at().max(arrival.map_or(0.0, |arrival| arrival.0));
        let (outcome, said_at) = self.ending(&answer).unzip();
        let is_open = answer.carrier.and_then(|id| self.carrier(id)).is_some_and(|carrier| {
            carrier.end.is_none() && carrier.request.is_post() && carrier.request.start >= self.at
        });
        // While its connection goes on delivering, a page that is behind may have stopped only at a full stop.
        let delivery = self.tape.messages.iter().rfind(|message| Some(message.connection) == answer.carrier);
        let delivered_for = delivery.map_or(0.0, |message| message.at - grew_at).max(0.0);
        let quiet = match said_at {
            _ if self.followed_at.or(self.stopped_at).is_some() => QUIET_AFTER_SIGN_MS,
            _ if answer.is_doubtful && self.idle_since.is_none() => QUIET_WHILE_BUSY_MS,
            Some(_) if answer.ends_a_sentence() => {
                (delivered_for + QUIET_AFTER_SIGN_MS).min(QUIET_IN_MID_SENTENCE_MS)
            }
            Some(_) => QUIET_IN_MID_SENTENCE_MS,
            None if self.is_busy() => QUIET_WHILE_BUSY_MS,
            None if is_open => QUIET_WHILE_OPEN_MS,
            None if answer.text.chars().count() <= LONGEST_PREAMBLE_CHARS && answer.may_go_on(&self.tape) => {
                QUIET_WHILE_OPEN_MS
            }
            None => QUIET_MS,
        };
        if now < grew_at + quiet {
            return Verdict::Wait(grew_at + quiet);
        }
        let ended_at = arrival.map_or(grew_at, |arrival| arrival.0);
        Verdict::Answered(answer, outcome.unwrap_or(Outcome::Settled), ended_at)
    }

    /// As [`Self::judge`], with no time left to wait.
    pub fn judge_at_close(&self, choice: &Choice, aborts: bool, now: f64) -> Verdict {
        if let Some((failed_at, _)) = self.failure(choice) {
            return Verdict::Failed(failed_at);
        }
        let Some(answer) = choice.answer.clone().filter(|answer| !answer.is_doubtful) else {
            return Verdict::Wait(now);
        };
        let quiet = now - answer.last_at();
        let is_growing = match self.ending(&answer) {
            None => quiet < QUIET_IN_MID_SENTENCE_MS || self.busy_since > self.idle_since,
            // The page may still be typing what it has received.
            Some((_, said_at)) => {
                quiet < QUIET_AFTER_SIGN_MS
                    && (!answer.ends_a_sentence() || answer.last_at() - said_at > QUIET_AFTER_SIGN_MS)
            }
        };
        match (is_growing, aborts) {
            (true, true) => Verdict::Answered(answer, Outcome::Aborted, now),
            (true, false) => Verdict::Wait(now),
            (false, _) => self.judge(choice, f64::INFINITY),
        }
    }

    /// How the answer ended and when that was said, if anything has said so.
    fn ending(&self, answer: &Candidate) -> Option<(Outcome, f64)> {
        let arrival = answer.last_arrival(&self.tape);
        // A sign that came while text was still arriving was about something else.
        let since =
            arrival.map_or(answer.last_at() - QUIET_AFTER_SIGN_MS, |arrival| arrival.0 - CLOCK_STEP_MS);
        // With polling, each response ends and another follows.
        let close = answer.carrier.filter(|&id| answer.came_only_on(id, &self.tape));
        match (self.stopped_at, close.and_then(|id| self.carrier(id)?.end.as_ref())) {
            (Some(at), _) => Some((Outcome::Aborted, at)),
            (_, Some((Stop::Failed(_), at))) if self.idle_since.is_none_or(|idle| idle > *at) => {
                Some((Outcome::Truncated, *at))
            }
            (_, Some((Stop::Declared(Outcome::Error), at)))
                if self.idle_since.is_none_or(|idle| idle > *at) =>
            {
                Some((Outcome::Error, *at))
            }
            _ if self.idle_since.is_some_and(|at| at >= since) => {
                self.idle_since.map(|at| (Outcome::Complete, at))
            }
            (_, Some((Stop::Closed, at))) => Some((Outcome::Complete, *at)),
            // An app lets go of a stream both when the answer is whole and when it has lost interest.
            (_, Some((_, at))) => Some((Outcome::Settled, *at)),
            _ => None,
        }
    }

    /// How a search ends that has found nothing.
    pub fn silence(&self, now: f64) -> (Outcome, f64) {
        match (self.stopped_at, self.idle_since) {
            (Some(at), _) => (Outcome::Aborted, at),
            (_, idle) => (Outcome::Error, idle.or(self.followed_at).unwrap_or(now)),
        }
    }
}
