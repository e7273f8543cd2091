//! Measures when a streamed LLM answer reaches the screen, and who made the reader wait.

pub mod diagnosis;
pub mod export;
mod json;
pub mod record;
#[cfg(feature = "report")]
pub mod report;
pub mod request;
pub mod tokens;
pub mod trace;
pub mod wire;

#[cfg(feature = "browser")]
pub mod browser;
