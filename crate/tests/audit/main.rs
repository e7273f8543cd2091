#![cfg(feature = "report")]

mod answers;
mod findings;
mod profile;
mod support;
mod verdict;
