//! The decoder, through its public interface.

mod recordings;
mod support;
