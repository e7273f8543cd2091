//! Which two groups are compared.

use super::selection::{MAX_CHOICES, MISSING, Selection, value_of};
use leptos::prelude::*;
use std::collections::BTreeMap;
use streamgauge::report::{Comparison, Error, Options};

/// Groups that are a baseline by their meaning. Any other name, such as a file's, says nothing of which came first.
const BASELINES: [(&str, &str); 2] = [("labels.path", "direct"), ("delivery", "smooth")];

#[derive(Clone, Copy)]
pub struct Sides {
    selection: Selection,
    /// The groups on offer: any baseline first, then the earlier before the later.
    pub groups: Memo<Vec<String>>,
    /// Before and after. None while there is only one group.
    pub chosen: Memo<Option<[String; 2]>>,
}

impl Sides {
    pub fn new(selection: Selection) -> Self {
        let groups = Memo::new(move |_| groups(selection));
        let chosen = Memo::new(move |_| {
            let groups = groups.get();
            let asked = [selection.address.before, selection.address.after]
                .map(|side| Some(side.get()).filter(|name| groups.contains(name) && !name.is_empty()));
            let other_than =
                |taken: Option<&String>| groups.iter().find(|name| Some(*name) != taken).cloned();
            let before = asked[0].clone().or_else(|| other_than(asked[1].as_ref()))?;
            let after = asked[1].clone().or_else(|| other_than(Some(&before)))?;
            (groups.len() > 1).then_some([before, after])
        });
        Self { selection, groups, chosen }
    }

    pub fn change(self, change: impl FnOnce(&mut [String; 2])) {
        let Some(mut sides) = self.chosen.get_untracked() else { return };
        change(&mut sides);
        let [before, after] = sides;
        self.selection.address.before.set(before);
        self.selection.address.after.set(after);
    }

    /// None unless two different groups are chosen.
    pub fn compare(self) -> Option<Result<Comparison, Error>> {
        let field = self.selection.field();
        let [before, after] =
            self.chosen.get().filter(|[before, after]| before != after)?.map(|name| {
                self.selection.run(&Options::default(), |record| value_of(record, &field) == name)
            });
        Some(before.and_then(|before| before.compare(&after?)))
    }
}

fn groups(selection: Selection) -> Vec<String> {
    let field = selection.field();
    // For each group, when it began, and where in the log.
    let mut starts = BTreeMap::<String, (f64, usize)>::new();
    selection.with(|entries| {
        for (index, entry) in entries.enumerate() {
            let start =
                starts.entry(value_of(&entry.record, &field).into()).or_insert((entry.started_ms, index));
            start.0 = start.0.min(entry.started_ms);
        }
    });
    let mut groups = Vec::from_iter(starts);
    groups.sort_by_key(|(name, (ms, index))| {
        (!BASELINES.contains(&(field.as_str(), name.as_str())), name == MISSING, *ms as i64, *index)
    });
    groups.into_iter().take(MAX_CHOICES).map(|(name, _)| name).collect()
}
