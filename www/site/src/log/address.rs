//! What the log view shows, as it stands in the address, so that Back and a reload keep it.

use crate::route::values;
use leptos::prelude::*;

/// Each is empty until the user has chosen.
#[derive(Clone, Copy, Default)]
pub struct Address {
    /// Says that files are on screen, which a reload cannot bring back.
    pub source: RwSignal<String>,
    pub filter: RwSignal<String>,
    pub show: RwSignal<String>,
    pub sort: RwSignal<String>,
    pub request: RwSignal<String>,
    pub figure: RwSignal<String>,
    pub group: RwSignal<String>,
    pub before: RwSignal<String>,
    pub after: RwSignal<String>,
}

impl Address {
    pub fn from_query(query: &str) -> Self {
        let address = Self::default();
        for (name, value) in address.named() {
            value.set(values(query, name).pop().unwrap_or_default());
        }
        address
    }

    pub fn to_query(self) -> String {
        let pairs = self.named().map(|(name, value)| (name, value.get()));
        let chosen = pairs.into_iter().filter(|(_, value)| !value.is_empty());
        form_urlencoded::Serializer::new(String::new()).extend_pairs(chosen).finish()
    }

    fn named(self) -> [(&'static str, RwSignal<String>); 9] {
        let Self { source, filter, show, sort, request, figure, group, before, after } = self;
        [
            ("source", source),
            ("filter", filter),
            ("show", show),
            ("sort", sort),
            ("request", request),
            ("figure", figure),
            ("group", group),
            ("before", before),
            ("after", after),
        ]
    }
}

/// A choice among names as an index, which is what a menu takes. The first is the default.
pub fn by_index<const N: usize>(
    value: RwSignal<String>,
    names: [&'static str; N],
) -> (Signal<usize>, Callback<usize>) {
    let index =
        Memo::new(move |_| value.with(|value| names.iter().position(|name| name == value).unwrap_or(0)));
    (index.into(), Callback::new(move |to: usize| value.set(names[to].into())))
}
