//! One trace for each finding, and for each thing that must not raise one.

mod advice;
mod any_input;
mod blame;
mod page;
mod path;
mod source;
mod traces;
mod waits;
