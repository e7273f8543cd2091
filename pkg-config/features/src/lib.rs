//! Cargo compiles a dependency once for each set of features, and with it all that stands on it. The members are built
//! one at a time, so each depends on this crate, whose manifest asks for the features that any of them needs.
//! `cargo tree --package MEMBER --format '{p} {f}'` shows where two still differ.
