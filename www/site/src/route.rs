//! Which view is shown. Routes live in the fragment, so the site works from any path with no server.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Chat,
    Feel,
    Log,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Chat, Self::Feel, Self::Log];

    pub fn title(self) -> &'static str {
        match self {
            Self::Chat => "Chat",
            Self::Feel => "Feel",
            Self::Log => "Log",
        }
    }

    pub fn href(self, query: &str) -> String {
        let separator = if query.is_empty() { "" } else { "?" };
        format!("#/{}{separator}{query}", self.title().to_ascii_lowercase())
    }
}

#[derive(Clone, Copy)]
pub struct Router {
    /// The view, and the query that it was opened with.
    pub visit: RwSignal<(View, String)>,
    queries: RwSignal<[String; 3]>,
}

impl Router {
    pub fn start() -> Self {
        let visit = RwSignal::new(read_address());
        let listener = window_event_listener(leptos::ev::hashchange, move |_| {
            visit.set(read_address());
            window().scroll_to_with_x_and_y(0.0, 0.0);
        });
        on_cleanup(move || listener.remove());
        Self { visit, queries: RwSignal::default() }
    }

    /// Leads back to the view as it was left.
    pub fn href(self, view: View) -> String {
        self.queries.with(|queries| view.href(&queries[view as usize]))
    }

    /// Keeps a view's settings in the address, without adding to the history.
    pub fn keep(self, view: View, query: impl Fn() -> String + 'static) {
        Effect::new(move || {
            let query = query();
            let address = view.href(&query);
            self.queries.update(|queries| queries[view as usize] = query);
            // The address may already belong to the next view.
            if read_address().0 == view {
                window()
                    .history()
                    .and_then(|all| all.replace_state_with_url(&JsValue::NULL, "", Some(&address)))
                    .ok();
            }
        });
    }
}

fn read_address() -> (View, String) {
    let hash = window().location().hash().unwrap_or_default();
    let (path, query) = hash.split_once('?').unwrap_or((&hash, ""));
    let view = View::ALL.into_iter().find(|view| view.href("") == path.trim_end_matches('/'));
    (view.unwrap_or(View::Chat), query.to_owned())
}

/// Every value of one name in a query.
pub fn values(query: &str, name: &str) -> Vec<String> {
    form_urlencoded::parse(query.as_bytes())
        .filter(|(key, _)| key == name)
        .map(|(_, value)| value.into())
        .collect()
}
