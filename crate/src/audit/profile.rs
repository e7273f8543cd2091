//! Who spent the time in a CPU profile: the app's own functions, and the libraries.

use crate::metrics::tenth;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MOST_LISTED: usize = 5;
/// Of the time that the profile was busy.
const LEAST_SHARE: f64 = 0.02;

/// A node of the profile's call tree. `file` and `line` are from the source map, if `is_mapped`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Node {
    /// Its caller's index, which is lower than its own.
    pub parent: Option<usize>,
    /// Spent in the function itself.
    pub ms: f64,
    pub name: String,
    /// Empty for the browser's built-in functions, WebAssembly, and injected scripts.
    pub file: String,
    pub line: u32,
    pub is_mapped: bool,
    /// Part of a script that the audit injected.
    pub is_injected: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Profile {
    /// Where it was saved.
    pub saved_as: String,
    pub nodes: Vec<Node>,
    /// The main thread's CPU time while it was recorded, and the part of that in style and layout.
    pub cpu_ms: f64,
    pub layout_ms: f64,
}

/// One of the app's own functions. `ms` includes what it calls directly, so two functions' times may overlap.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Function {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub ms: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Library {
    pub name: String,
    pub ms: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Blame {
    /// The file of the CPU profile. None if the finding has none, and the rest is then empty.
    pub profile: Option<String>,
    /// All of the profile but its idle time.
    pub busy_ms: f64,
    pub code: Vec<Function>,
    pub libraries: Vec<Library>,
    /// Of the main thread's CPU time, from 0 to 1.
    pub style_and_layout_share: Option<f64>,
    /// False if a listed function has no source map, and so may be minified or belong to a library.
    pub is_mapped: bool,
}

impl Profile {
    pub fn blame(&self) -> Blame {
        let owners: Vec<_> = self.nodes.iter().map(Owner::of).collect();
        let mut functions = BTreeMap::<_, (f64, usize, bool)>::new();
        let mut libraries = BTreeMap::<_, f64>::new();
        let mut busy_ms = 0.0;
        for (index, leaf) in self.nodes.iter().enumerate().filter(|(_, node)| node.name != "(idle)") {
            busy_ms += leaf.ms;
            let callers =
                std::iter::successors(Some(index), |&at| self.nodes[at].parent.filter(|&parent| parent < at));
            let stack: Vec<_> = callers.filter(|&at| owners[at] != Owner::Browser).collect();
            match stack.first().map(|&at| owners[at]) {
                Some(Owner::Library(name)) => *libraries.entry(name).or_default() += leaf.ms,
                Some(Owner::Audit) => continue,
                _ => {}
            }
            // Only the innermost run of the app's functions is charged. A read loop that has the framework render
            // at once would otherwise be blamed for every component.
            let own = stack.iter().skip_while(|&&at| owners[at] != Owner::App);
            let mut charged = Vec::new();
            for (distance, &at) in own.take_while(|&&at| owners[at] == Owner::App).enumerate() {
                let Node { name, file, line, is_mapped, .. } = &self.nodes[at];
                if !charged.contains(&(name, file, line)) {
                    charged.push((name, file, line));
                    let entry = functions.entry((name, file, line)).or_insert((0.0, 0, *is_mapped));
                    (entry.0, entry.1) = (entry.0 + leaf.ms, entry.1.max(distance));
                }
            }
        }

        let is_worth_listing = |ms: f64| ms > 0.0 && ms >= busy_ms * LEAST_SHARE;
        let mut functions: Vec<_> =
            functions.into_iter().filter(|(_, (ms, ..))| is_worth_listing(*ms)).collect();
        // Of a component and the helper that takes all its time, the component comes first.
        functions.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        functions.truncate(MOST_LISTED);
        let mut libraries: Vec<_> = libraries.into_iter().filter(|(_, ms)| is_worth_listing(*ms)).collect();
        libraries.sort_by(|a, b| b.1.total_cmp(&a.1));
        libraries.truncate(MOST_LISTED);
        Blame {
            profile: Some(self.saved_as.clone()),
            busy_ms: tenth(busy_ms),
            is_mapped: functions.iter().all(|(_, (.., is_mapped))| *is_mapped),
            code: (functions.into_iter())
                .map(|((name, file, &line), (ms, ..))| Function {
                    name: name.clone(),
                    file: file.clone(),
                    line,
                    ms: tenth(ms),
                })
                .collect(),
            libraries: libraries
                .into_iter()
                .map(|(name, ms)| Library { name: name.into(), ms: tenth(ms) })
                .collect(),
            style_and_layout_share: (self.cpu_ms > 0.0)
                .then(|| (self.layout_ms / self.cpu_ms * 100.0).round() / 100.0),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Owner<'a> {
    App,
    Library(&'a str),
    /// Its time belongs to its caller.
    Browser,
    Audit,
}

impl<'a> Owner<'a> {
    fn of(node: &'a Node) -> Self {
        match node {
            Node { is_injected: true, .. } => Self::Audit,
            Node { file, .. } if file.is_empty() => Self::Browser,
            Node { file, .. } => package_of(file).map_or(Self::App, Self::Library),
        }
    }
}

/// The npm package that a file is part of: under `node_modules`, or at a CDN's `name@version`.
fn package_of(file: &str) -> Option<&str> {
    if let Some((_, inside)) = file.rsplit_once("node_modules/") {
        // A development server keeps the packages that it has bundled in a hidden folder, one file for each.
        if inside.starts_with('.') {
            return inside.rsplit('/').next()?.split(['.', '?']).next();
        }
        let parts = if inside.starts_with('@') { 2 } else { 1 };
        return Some(inside.match_indices('/').nth(parts - 1).map_or(inside, |(end, _)| &inside[..end]));
    }
    let (at, _) = file
        .match_indices('@')
        .find(|(at, _)| file[at + 1..].starts_with(|next: char| next.is_ascii_digit()))?;
    let mut slashes = file[..at].rmatch_indices('/').map(|(slash, _)| slash + 1);
    let name = slashes.next()?;
    Some(&file[slashes.next().filter(|&scope| file[scope..].starts_with('@')).unwrap_or(name)..at])
}
