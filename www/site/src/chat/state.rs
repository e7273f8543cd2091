//! The conversation. It outlives its view, so a look at the log does not lose it.

use super::backend::Backend;
use super::course::Course;
use super::fault::{Fault, STOP_DELAY_MS};
use super::page::Page;
use super::reply::Reply;
use crate::browser::sleep;
use crate::kit::Kit;
use crate::route;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value, json};
use streamgauge_simulation::{Buffer, Failure, MODEL, Settings};
use web_sys::AbortController;

const RACE_PROMPT: &str = "Where does the time go?";
pub const SOCKET: &str = "websocket";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Setup {
    pub settings: Settings,
    pub course: Course,
    pub page: Page,
    pub fault: Fault,
    /// Use the simulated model although there is a real one.
    pub simulate: bool,
    /// Answer over a WebSocket, in a format that the kit does not know.
    pub socket: bool,
}

impl Setup {
    pub fn from_query(query: &str) -> Result<Self, String> {
        let course = choice(query, "turn", &Course::ALL, Course::name)?;
        let page = choice(query, "page", &Page::ALL, Page::name)?;
        let fault = choice(query, "fault", &Fault::ALL, Fault::name)?;
        let simulate = route::values(query, "model") == [MODEL];
        let socket = match route::values(query, "transport").pop().as_deref() {
            None | Some("fetch") => false,
            Some(SOCKET) => true,
            Some(_) => return Err(format!("`transport` must be fetch or {SOCKET}.")),
        };
        Ok(Self { settings: Settings::from_query(query)?, course, page, fault, simulate, socket })
    }

    /// A socket has only the simulated model, and none of HTTP's buffers, failures and further requests.
    pub fn in_effect(mut self) -> Self {
        if self.socket {
            (self.settings.buffer, self.settings.failure) = (Buffer::Direct, Failure::None);
            (self.simulate, self.course) = (true, Course::Single);
        }
        self
    }

    pub fn to_query(self) -> String {
        let mut query = form_urlencoded::Serializer::new(self.settings.to_query());
        query.extend_pairs((self.page != Page::default()).then_some(("page", self.page.name())));
        query.extend_pairs((self.course != Course::default()).then_some(("turn", self.course.name())));
        query.extend_pairs((self.fault != Fault::default()).then_some(("fault", self.fault.name())));
        query.extend_pairs(self.socket.then_some(("transport", SOCKET)));
        query.extend_pairs(self.simulate.then_some(("model", MODEL))).finish()
    }
}

/// The first of `all` is the default.
fn choice<T: Copy>(query: &str, setting: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    let Some(given) = route::values(query, setting).pop() else { return Ok(all[0]) };
    all.iter().copied().find(|&one| name(one) == given).ok_or_else(|| {
        format!(
            "`{setting}` must be one of {}.",
            all.iter().copied().map(name).collect::<Vec<_>>().join(", ")
        )
    })
}

#[derive(Clone)]
pub struct Turn {
    pub prompt: String,
    /// Two in a race.
    pub replies: Vec<Reply>,
}

#[derive(Clone, Copy)]
pub struct Chat {
    pub kit: Kit,
    /// None until the page knows whether it has a server.
    pub backend: RwSignal<Option<Backend>>,
    pub setup: RwSignal<Setup>,
    pub turns: RwSignal<Vec<Turn>>,
    pub inspected: RwSignal<Option<Reply>>,
    pub busy: Memo<bool>,
    /// An answer was stopped because the user left the view, and they have not been back.
    pub left: RwSignal<bool>,
    abort: StoredValue<Option<AbortController>, LocalStorage>,
    owner: StoredValue<Owner>,
}

impl Chat {
    pub const LEFT: &str = "The answer was stopped when you left the chat, since nobody could see it.";

    pub fn new(kit: Kit) -> Self {
        let (backend, turns) = (RwSignal::new(None), RwSignal::new(Vec::<Turn>::new()));
        spawn_local(async move { backend.set(Some(Backend::discover().await)) });
        let is_open = |turn: &Turn| turn.replies.iter().any(|reply| reply.open.get());
        Self {
            kit,
            backend,
            turns,
            setup: RwSignal::default(),
            inspected: RwSignal::new(None),
            busy: Memo::new(move |_| {
                backend.with(Option::is_none) || turns.with(|all| all.last().is_some_and(is_open))
            }),
            left: RwSignal::new(false),
            abort: StoredValue::new_local(None),
            owner: StoredValue::new(Owner::new()),
        }
    }

    pub fn ask(self, prompt: &str) {
        self.start(prompt, &[self.setup.get_untracked().in_effect()]);
    }

    /// Always of the simulated model, since a real one would not say the same thing twice.
    pub fn race(self) {
        let setup = self.setup.get_untracked();
        // A failure counts only while its menu is on screen.
        let is_real =
            self.backend.with_untracked(|known| known.as_ref().is_some_and(|it| it.upstream.is_some()));
        let is_hidden = setup.socket || is_real && !setup.simulate;
        let failure = if is_hidden { Failure::None } else { setup.settings.failure };
        let through = |buffer| Setup {
            settings: Settings { buffer, failure, ..setup.settings },
            course: Course::Single,
            simulate: true,
            socket: false,
            ..setup
        };
        let buffer =
            Some(setup.settings.buffer).filter(|&chosen| chosen != Buffer::Direct).unwrap_or(Buffer::Block);
        self.start(RACE_PROMPT, &[through(Buffer::Direct), through(buffer)]);
    }

    pub fn stop(self) {
        self.abort.try_with_value(|abort| abort.as_ref().map(AbortController::abort));
    }

    /// As the Stop button does it, which is late on the page with that fault.
    pub fn press_stop(self) {
        let Some(abort) = self.abort.get_value().filter(|_| self.has_fault(Fault::SlowStop)) else {
            return self.stop();
        };
        spawn_local(async move {
            sleep(STOP_DELAY_MS).await;
            abort.abort();
        });
    }

    /// An answer with this fault is under way.
    pub fn has_fault(self, fault: Fault) -> bool {
        let has_it = |reply: &Reply| reply.setup.fault == fault && reply.open.get_untracked();
        self.turns.with_untracked(|turns| turns.last().is_some_and(|turn| turn.replies.iter().any(has_it)))
    }

    /// An answer that streams into no page cannot be measured.
    pub fn leave(self) {
        let replies = self.turns.try_with_untracked(|turns| Some(turns.last()?.replies.clone())).flatten();
        for reply in replies.into_iter().flatten().filter(|reply| reply.is_unfinished()) {
            reply.remark.set(Some(Self::LEFT.into()));
            self.left.set(true);
        }
        self.stop();
    }

    pub fn clear(self) {
        self.stop();
        self.turns.set(Vec::new());
        self.inspected.set(None);
    }

    fn start(self, prompt: &str, setups: &[Setup]) {
        let (Some(backend), Ok(abort)) = (self.backend.get_untracked(), AbortController::new()) else {
            return;
        };
        if self.busy.get_untracked() {
            return;
        }
        let mut replies = Vec::new();
        for mut setup in setups.iter().copied() {
            let real = backend.upstream.as_ref().filter(|_| !setup.simulate).map(|real| real.model.clone());
            if real.is_some() {
                setup.course = Course::Single;
            } else if setup.settings.tokens == 0 {
                setup.settings.tokens = setup.fault.tokens().unwrap_or(0);
            }
            let mut messages = self.history(real.is_some());
            messages.push(json!({ "role": "user", "content": prompt }));
            let reply = self.owner.with_value(|owner| owner.with(|| Reply::new(setup, real)));
            spawn_local(reply.run(self.kit, backend.clone(), messages, abort.signal()));
            replies.push(reply);
        }
        self.abort.set_value(Some(abort));
        self.inspected.set(replies.last().copied());
        self.turns.update(|turns| turns.push(Turn { prompt: prompt.to_owned(), replies }));
    }

    /// A real model is told its own turns.
    /// The simulated one is told none, so equal prompts hash equally in the log.
    fn history(self, real: bool) -> Vec<Value> {
        let exchange = |turn: &Turn| {
            let reply = turn.replies.first().filter(|reply| real && reply.is_real())?;
            let answer = Some(reply.answer.get_untracked()).filter(|answer| !answer.is_empty())?;
            Some([
                json!({ "role": "user", "content": turn.prompt }),
                json!({ "role": "assistant", "content": answer }),
            ])
        };
        self.turns.with_untracked(|turns| turns.iter().filter_map(exchange).flatten().collect())
    }
}
