//! The only part of the crate that touches the page.

pub mod handles;
pub mod probe;
pub mod watcher;
