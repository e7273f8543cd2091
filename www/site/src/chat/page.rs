//! Ways for a page to be slow: before it sends, or with text that it already has.

use super::reply::Reply;
use crate::browser::{block_for, now, sleep};
use leptos::prelude::*;
use std::cell::Cell;
use streamgauge_simulation::MODERATION_MS;
use web_sys::AbortSignal;

const THROTTLE_MS: f64 = 600.0;
const TYPED_PER_SECOND: f64 = 70.0;
const FRAME_MS: f64 = 16.0;
const BUSY_MS: f64 = 350.0;
/// Leaves room for a paint and for a click on Stop.
const IDLE_MS: f64 = 50.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Prompt,
    Throttled,
    Typewriter,
    Busy,
    SlowSubmit,
}

impl Page {
    pub const ALL: [Self; 5] =
        [Self::Prompt, Self::Throttled, Self::Typewriter, Self::Busy, Self::SlowSubmit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Prompt => "prompt",
            Self::Throttled => "throttled",
            Self::Typewriter => "typewriter",
            Self::Busy => "busy",
            Self::SlowSubmit => "slow-submit",
        }
    }

    pub fn explain(self) -> String {
        match self {
            Self::Prompt => "Shows text as soon as it arrives.".into(),
            Self::Throttled => format!("Redraws the answer every {THROTTLE_MS} ms."),
            Self::Typewriter => {
                format!("Types {TYPED_PER_SECOND} characters a second, however many have arrived.")
            }
            Self::Busy => format!("Blocks the main thread for {BUSY_MS} ms at a time."),
            Self::SlowSubmit => format!("Waits {MODERATION_MS} ms for a moderation check before it sends."),
        }
    }

    /// Moves the reply's limit until all of its answer is shown, or the user stops it.
    pub async fn present(self, reply: Reply, stop: AbortSignal) {
        let arrived = || reply.answer.with_untracked(|answer| answer.chars().count());
        let (mut typed, mut before) = (0.0, now());
        if matches!(self, Self::Prompt | Self::Busy | Self::SlowSubmit) {
            reply.limit.set(usize::MAX);
        }
        while !stop.aborted() && reply.is_unfinished() {
            match self {
                Self::Prompt | Self::SlowSubmit => sleep(IDLE_MS).await,
                Self::Throttled => {
                    sleep(THROTTLE_MS).await;
                    reply.limit.set(arrived());
                }
                Self::Typewriter => {
                    sleep(FRAME_MS).await;
                    let elapsed = now() - before;
                    before += elapsed;
                    typed = f64::min(typed + elapsed * TYPED_PER_SECOND / 1000.0, arrived() as f64);
                    reply.limit.set(typed as usize);
                }
                Self::Busy => {
                    sleep(IDLE_MS).await;
                    block();
                }
            }
        }
        reply.open.set(false);
    }
}

/// The two answers of a race share one page, which is no busier for it.
fn block() {
    thread_local!(static FREE_SINCE: Cell<f64> = const { Cell::new(0.0) });
    let start = now();
    if start - FREE_SINCE.get() >= IDLE_MS {
        block_for(BUSY_MS);
        FREE_SINCE.set(now());
    }
}
