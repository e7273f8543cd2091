//! What the chat says of an answer while it is awaited, and when it ends early.

use super::reply::Reply;
use crate::browser::{now, sleep};
use crate::widgets::problem;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use streamgauge_simulation::Buffer;

/// A shorter silence is not worth a figure.
const COUNTED_FROM_S: u32 = 2;
/// From here the kit too calls a silence one, if the answer is then stopped.
const NOTICE_FROM_S: u32 = 5;
const TICK_MS: f64 = 250.0;

pub fn status(reply: Reply, is_waiting: Memo<bool>) -> AnyView {
    let silent_s = RwSignal::new(0);
    spawn_local_scoped_with_cancellation(async move {
        while reply.streaming.get_untracked() {
            silent_s.set(((now() - reply.last_output.get_value()) / 1000.0) as u32);
            sleep(TICK_MS).await;
        }
    });
    let silent_s = Memo::new(move |_| if reply.streaming.get() { silent_s.get() } else { 0 });
    let activity = Memo::new(move |_| {
        let what = if reply.calling_tool.get() { "Waiting for a tool" } else { "Waiting" };
        match silent_s.get() {
            _ if reply.retrying.get() => "The server is busy. Trying again soon".into(),
            seconds @ COUNTED_FROM_S.. => format!("{what}, {seconds} s"),
            _ if reply.calling_tool.get() || is_waiting.get() => what.to_owned(),
            _ => String::new(),
        }
    });
    let is_long = Memo::new(move |_| silent_s.get() >= NOTICE_FROM_S && !reply.calling_tool.get());
    let silence = move || {
        let cause = match reply.setup.settings.buffer {
            Buffer::Direct => "The model may be loading, or stuck.",
            _ => "The model is silent, or the buffer holds its text.",
        };
        is_long.get().then(|| format!("Nothing is arriving. {cause} Stop ends the wait, and logs it."))
    };
    let warning = |text: String| view! { <p class="notice warn" role="status">{text}</p> };
    view! {
        <div data-streamgauge-ignore>
            <p class="activity">{activity}</p>
            {move || silence().map(warning)}
            {move || reply.remark.get().map(warning)}
            {move || reply.problem.get().map(problem)}
        </div>
    }
    .into_any()
}
