//! The decoder, through its public interface.

mod app;
mod counting;
mod endings;
mod fixtures;
mod framing;
mod homemade;
mod limits;
mod properties;
mod recordings;
mod recovery;
mod requests;
mod support;
