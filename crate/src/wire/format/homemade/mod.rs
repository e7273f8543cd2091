//! Streams that follow no specification, read by the habits that their authors share.

mod bare;
mod growth;
mod keyed;
mod label;
mod markup;

pub use bare::Bare;
pub use keyed::Keyed;
pub use label::{Label, is_heartbeat};
