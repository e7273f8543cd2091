//! Alignment against a document in memory, on a clock of one frame a step.

mod decoys;
mod document;
mod markdown;
mod pages;
mod rendering;
mod session;
