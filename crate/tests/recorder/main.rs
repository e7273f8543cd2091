//! A page's whole life, replayed on a virtual clock.

mod any_order;
mod endings;
mod jobs;
mod page;
mod recognition;
mod sharing;
mod tasks;
