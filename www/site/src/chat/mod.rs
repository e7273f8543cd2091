//! `#/chat`: a chat whose every answer is measured.

mod backend;
mod composer;
mod controls;
mod course;
mod events;
mod fault;
mod in_page;
mod markdown;
mod page;
mod reply;
mod socket;
mod state;
mod status;
mod thread;

pub use state::Chat;

use crate::readout::Readout;
use crate::route::{Router, View};
use crate::widgets::problem;
use leptos::prelude::*;
use reply::Reply;
use state::Setup;

#[component]
pub fn ChatView(query: String) -> impl IntoView {
    let chat: Chat = expect_context();
    let setup = Setup::from_query(&query);
    let bad_address =
        setup.as_ref().err().map(|why| problem(format!("The settings in this link were not used. {why}")));
    chat.setup.set(setup.unwrap_or_default());
    expect_context::<Router>().keep(View::Chat, move || chat.setup.get().to_query());
    chat.left.set(false);
    on_cleanup(move || chat.leave());

    view! {
        <div class="intro">
            <div data-streamgauge-ignore>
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
        Some(reply) => readout(reply),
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

fn readout(reply: Reply) -> AnyView {
    let excuse = Memo::new(move |_| {
        match reply.measurement.with(|now| now.is_final) {
        true => None,
        false if reply.unmeasured.get() => Some("It ended before there was anything to measure."),
        false => reply.setup.socket.then_some(
            "streamgauge times all text that grows, and chooses the answer when it ends. The figures come then.",
        ),
    }
    });
    let body = move || match excuse.get() {
        Some(why) => view! { <p class="quiet">{why}</p> }.into_any(),
        None => view! { <Readout measurement=reply.measurement.into() /> }.into_any(),
    };
    body.into_any()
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
