//! Ways for a page to treat its reader badly once the answer has begun.

use super::reply::Reply;
use crate::browser::{block_for, sleep};
use leptos::prelude::*;

const FREEZE_MS: f64 = 600.0;
const BETWEEN_FREEZES_MS: f64 = 1000.0;
pub const KEY_PRESS_MS: f64 = 300.0;
pub const STOP_DELAY_MS: f64 = 1500.0;
/// Long enough to scroll, and to leave time to try.
const TOKENS_TO_TRY: u32 = 500;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Fault {
    #[default]
    None,
    Freezes,
    SlowTyping,
    PulledScroll,
    MarkdownFlash,
    SlowStop,
}

impl Fault {
    pub const ALL: [Self; 6] = [
        Self::None,
        Self::Freezes,
        Self::SlowTyping,
        Self::PulledScroll,
        Self::MarkdownFlash,
        Self::SlowStop,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Freezes => "freezes",
            Self::SlowTyping => "slow-typing",
            Self::PulledScroll => "pulled-scroll",
            Self::MarkdownFlash => "markdown-flash",
            Self::SlowStop => "slow-stop",
        }
    }

    pub fn explain(self) -> String {
        match self {
            Self::None => "Choose one to feel it beside its figure.".into(),
            Self::Freezes => format!("The page stops for {FREEZE_MS} ms now and then. Watch the text."),
            Self::SlowTyping => format!("Each key takes {KEY_PRESS_MS} ms. Type while the answer streams."),
            Self::PulledScroll => "Each word scrolls to the end. Scroll up once the answer is long.".into(),
            Self::MarkdownFlash => "Each paragraph shows as raw Markdown until it is whole.".into(),
            Self::SlowStop => format!("Stop takes {STOP_DELAY_MS} ms to act. Press it in mid-answer."),
        }
    }

    /// The answer's length, for a fault that the reader has to provoke.
    pub fn tokens(self) -> Option<u32> {
        matches!(self, Self::SlowTyping | Self::PulledScroll | Self::SlowStop).then_some(TOKENS_TO_TRY)
    }
}

pub async fn freeze_now_and_then(reply: Reply) {
    loop {
        sleep(BETWEEN_FREEZES_MS).await;
        if !reply.open.get_untracked() {
            return;
        }
        block_for(FREEZE_MS);
    }
}
