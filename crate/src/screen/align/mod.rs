//! Finds received text in a page, and follows it there from frame to frame.
//!
//! The document is a [`Page`]. A [`Matcher`] holds
//! the open answers. Each place in the page where one of them may be is a trail, which is read forward from
//! near its end on every frame. A trail's frames are provisional until it has proved to be the answer.

mod answer;
mod json;
mod markdown;
mod matcher;
mod page;
mod reading;
mod search;
mod source;
mod trail;

pub use answer::{Miss, Shown};
pub use matcher::{AnswerId, Matcher};
pub use page::{Kind, Page, Sight};
pub use source::{is_significant, skeleton};
pub(crate) use trail::LATE_FRAME_MS;
