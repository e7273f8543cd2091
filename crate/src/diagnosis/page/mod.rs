//! What the browser and the app did.

pub mod main_thread_blocked;
pub mod not_all_shown;
pub mod queued;
pub mod render_lag;
