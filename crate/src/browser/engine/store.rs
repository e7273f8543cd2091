//! The log in IndexedDB, for `persist`. Each record is one JSON line under a rising key, so tabs never
//! overwrite each other, and a record keeps its own `schema`.

use super::sys::{Host, call, get, object};
use crate::browser::handles::{Listener, Timer, once, window};
use js_sys::{Array, Reflect};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};

const DATABASE: &str = "streamgauge";
const RECORDS: &str = "records";
/// `ready` waits no longer than this for a store that neither opens nor fails.
const OPEN_WITHIN_MS: i32 = 5000;

enum Change {
    Add(JsValue),
    Clear,
}

enum State {
    /// With the changes made meanwhile.
    Opening(Vec<Change>),
    Open(JsValue),
    Closed,
}

pub struct Store {
    host: Host,
    state: RefCell<State>,
    /// The stored lines are no longer wanted: `ready` has been answered, or the log was cleared.
    skip_loaded: Cell<bool>,
    deadline: Timer,
    listeners: RefCell<Vec<Listener>>,
}

impl Store {
    /// Answers `ready` with the stored lines, or with none if they cannot be had.
    pub fn open(host: Host) -> Rc<Self> {
        let store = Rc::new_cyclic(|store: &std::rc::Weak<Self>| {
            let store = store.clone();
            Self {
                host,
                state: State::Opening(Vec::new()).into(),
                skip_loaded: false.into(),
                deadline: Timer::new(move || {
                    if let Some(store) = store.upgrade() {
                        store.fail(&"it did not open".into());
                    }
                }),
                listeners: RefCell::default(),
            }
        });
        store.deadline.set(OPEN_WITHIN_MS);
        match call(&get(&window(), "indexedDB"), "open", &[&DATABASE.into(), &1.into()]) {
            Ok(request) => {
                store.on(&request, "upgradeneeded", |_, database| {
                    let layout = object(&[("autoIncrement", &true.into())]);
                    call(&database, "createObjectStore", &[&RECORDS.into(), &layout]).map(drop)
                });
                store.on(&request, "success", Self::opened);
                store.on_failure(&request, "error");
            }
            Err(error) => store.fail(&error),
        }
        store
    }

    /// Runs a step with a request's result.
    fn on(
        self: &Rc<Self>,
        request: &JsValue,
        event: &'static str,
        step: fn(&Rc<Self>, JsValue) -> Result<(), JsValue>,
    ) {
        let store = Rc::downgrade(self);
        let listener = Listener::new(request.unchecked_ref(), event, move |event| {
            if let Some(store) = store.upgrade()
                && let Err(error) = step(&store, get(&get(&event, "target"), "result"))
            {
                store.fail(&error);
            }
        });
        self.listeners.borrow_mut().push(listener);
    }

    fn on_failure(self: &Rc<Self>, target: &JsValue, event: &'static str) {
        let store = Rc::downgrade(self);
        let listener = Listener::new(target.unchecked_ref(), event, move |event| {
            // Firefox reports an error that nobody cancels to the page's own handler.
            let _ = call(&event, "preventDefault", &[]);
            if let Some(store) = store.upgrade() {
                store.fail(&get(&get(&event, "target"), "error"));
            }
        });
        self.listeners.borrow_mut().push(listener);
    }

    fn opened(self: &Rc<Self>, database: JsValue) -> Result<(), JsValue> {
        let State::Opening(changes) = self.state.replace(State::Open(database.clone())) else {
            self.close();
            return Ok(());
        };
        self.on_failure(&database, "abort");
        // Holding on would block a newer release in another tab, or the user's deleting of site data.
        self.on(&database, "versionchange", |store, _| {
            store.close();
            Err("another tab replaced it".into())
        });
        self.on(&call(&records(&database, "readonly")?, "getAll", &[])?, "success", |store, lines| {
            store.deadline.clear();
            let lines = if store.skip_loaded.replace(true) { Array::new() } else { lines.unchecked_into() };
            let lines = lines.iter().filter_map(|line| line.as_string());
            store.host.ready(&lines.map(with_added_fields).collect::<Array>());
            Ok(())
        });
        changes.into_iter().for_each(|change| self.apply(change));
        Ok(())
    }

    pub fn add(&self, line: &str) {
        self.apply(Change::Add(line.into()));
    }

    pub fn clear(&self) {
        self.skip_loaded.set(true);
        self.apply(Change::Clear);
    }

    fn apply(&self, change: Change) {
        let written = match &mut *self.state.borrow_mut() {
            State::Opening(changes) => return changes.push(change),
            State::Open(database) => write(database, change, self.host.max_records()),
            State::Closed => return,
        };
        if let Err(error) = written {
            self.fail(&error);
        }
    }

    fn fail(&self, cause: &JsValue) {
        self.host.warn("the log could not be kept in IndexedDB, so it is in memory only:", cause);
        self.deadline.clear();
        self.host.ready(&Array::new());
        // An open store stays open: a full one may have room again later.
        if matches!(*self.state.borrow(), State::Opening(_)) {
            self.close();
        }
    }

    fn close(&self) {
        if let State::Open(database) = self.state.replace(State::Closed) {
            let _ = call(&database, "close", &[]);
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close();
    }
}

/// A record that an earlier release stored gets null for the fields that it lacks.
fn with_added_fields(mut line: String) -> JsValue {
    if !line.contains(r#","perceived_ms":"#) && line.ends_with('}') {
        line.pop();
        line.push_str(
            r#","page":null,"trace":null,"found_by":null,"perceived_ms":null,"server_timing":null}"#,
        );
    }
    line.into()
}

fn records(database: &JsValue, mode: &str) -> Result<JsValue, JsValue> {
    let transaction = call(database, "transaction", &[&RECORDS.into(), &mode.into()])?;
    call(&transaction, "objectStore", &[&RECORDS.into()])
}

fn write(database: &JsValue, change: Change, max_records: f64) -> Result<(), JsValue> {
    let records = records(database, "readwrite")?;
    let request = match change {
        Change::Clear => call(&records, "clear", &[])?,
        Change::Add(line) => call(&records, "add", &[&line])?,
    };
    // The old records go in a transaction of their own, so that this one can commit while the page closes.
    let database = database.clone();
    let trim = once(Box::new(move |event| {
        if let Some(key) = get(&get(&event, "target"), "result").as_f64().filter(|&key| key > max_records) {
            let old = call(&get(&window(), "IDBKeyRange"), "upperBound", &[&(key - max_records).into()]);
            let _ = old.and_then(|old| call(&self::records(&database, "readwrite")?, "delete", &[&old]));
        }
    }));
    Reflect::set(&request, &"onsuccess".into(), &trim)?;
    call(&get(&records, "transaction"), "commit", &[]).map(drop)
}
