//! A page's whole life, replayed on a virtual clock.

mod any_order;
mod endings;
mod experience;
mod from_screen;
mod jobs;
mod page;
mod recognition;
mod screen;
mod sharing;
mod speakers;
mod tasks;
mod timestamps;
mod turns;
