//! Spells a document for each surface. Nothing here decides anything, and whatever a log held stays plain text.

mod csv;
pub mod html;
mod lines;
mod markdown;
mod terminal;

pub use csv::summary_to_csv;
