//! What the browser and the app did.

pub mod held_in_page;
pub mod main_thread_blocked;
pub mod not_all_shown;
pub mod own_pace;
pub mod queued;
pub mod render_lag;
pub mod slow_submit;
