//! `#/chat`: a chat whose every answer is measured.

mod backend;
mod composer;
mod controls;
mod events;
mod in_page;
mod markdown;
mod page;
mod reply;
mod state;
mod thread;

pub use state::Chat;

use crate::readout::Readout;
use crate::route::{Router, View};
use crate::widgets::problem;
use leptos::prelude::*;
use state::Setup;

#[component]
pub fn ChatView(query: String) -> impl IntoView {
    let chat: Chat = expect_context();
    let setup = Setup::from_query(&query);
    let bad_address =
        setup.as_ref().err().map(|why| problem(format!("The settings in this link were not used. {why}")));
    chat.setup.set(setup.unwrap_or_default());
    expect_context::<Router>().keep(View::Chat, move || chat.setup.get().to_query());
    // An answer that streams into no page cannot be seen.
    on_cleanup(move || chat.stop());

    view! {
        <div class="intro" data-streamgauge-ignore>
            <div>
                <h1>"Your server’s speed is not your reader’s"</h1>
                <p>
                    "An answer is "<b class="sent">"sent"</b>", then it has "<b class="arrived">"arrived"</b>
                    ", and only then is it "<b class="visible">"visible"</b>". See who makes the reader wait."
                </p>
            </div>
            <button class="primary" disabled=move || chat.busy.get() on:click=move |_| chat.race()>
                "Race direct against buffered"
            </button>
        </div>
        {bad_address}
        <div class="chat">
            <controls::Controls />
            <section class="card conversation" aria-label="Conversation">
                <thread::Thread />
                <composer::Composer />
            </section>
            <Panel />
        </div>
    }
    .into_any()
}

#[component]
fn Panel() -> impl IntoView {
    let chat: Chat = expect_context();
    let body = move || match chat.inspected.get() {
        Some(reply) => view! { <Readout measurement=reply.measurement.into() /> }.into_any(),
        None => view! { <Clocks /> }.into_any(),
    };
    let subject = move || chat.inspected.get().map(|reply| reply.describe());
    view! {
        <section class="card panel" aria-label="Measurements" data-streamgauge-ignore>
            <header>
                <h2>"Measured "<span class="quiet">{subject}</span></h2>
                <button class="small" disabled=move || chat.kit.records.with(|all| all.is_empty())
                    on:click=move |_| chat.kit.download_jsonl()>"Download JSONL"</button>
            </header>
            {body}
        </section>
    }
    .into_any()
}

#[component]
fn Clocks() -> impl IntoView {
    view! {
        <ol class="clocks">
            <li class="sent"><b>"Sent"</b>"The backend writes a token. A server’s dashboard stops here."</li>
            <li class="arrived">
                <b>"Arrived"</b>"Its bytes reach the browser, after every proxy and compressor."
            </li>
            <li class="visible">
                <b>"Visible"</b>"The page paints it. This is the only clock that a reader has."
            </li>
        </ol>
        <p class="quiet">"Ask something, and all three are charted here as the answer streams."</p>
    }
    .into_any()
}
