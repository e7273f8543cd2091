//! The turns of the conversation.

use super::controls::path_title;
use super::fault::Fault;
use super::markdown::{to_html, with_last_block_raw, without_loose_ends};
use super::reply::Reply;
use super::state::{Chat, Turn};
use super::status::status;
use crate::browser::reveal;
use crate::format::{self, or_none};
use crate::readout::{badge, first_visible};
use leptos::html::Div;
use leptos::prelude::*;
use streamgauge::{GaugeRecord, Outcome};

const SUGGESTIONS: [&str; 3] =
    ["Where does the time go?", "Why does nginx make my stream lumpy?", "How fast is fast enough?"];

#[component]
pub fn Thread() -> impl IntoView {
    let chat: Chat = expect_context();
    let empty = Memo::new(move |_| chat.turns.with(Vec::is_empty));
    let turns = move || chat.turns.get().into_iter().enumerate();
    let source = move || {
        let text = chat.backend.get()?.describe(chat.setup.get().in_effect().simulate);
        Some(view! { <span class="source">{text}</span> })
    };
    view! {
        <header data-streamgauge-ignore>
            <h2>"Chat "{source}</h2>
            <button class="small" disabled=empty on:click=move |_| chat.clear()>"New chat"</button>
        </header>
        <div class="thread" tabindex="0" role="group" aria-label="Turns">
            {move || empty.get().then(|| suggestions(chat))}
            <For each=turns key=|(index, _)| *index children=move |(_, one)| turn(chat, one) />
        </div>
    }
    .into_any()
}

fn suggestions(chat: Chat) -> AnyView {
    let suggestion =
        |prompt| view! { <button disabled=chat.busy on:click=move |_| chat.ask(prompt)>{prompt}</button> };
    view! {
        <div class="suggestions">
            <p data-streamgauge-ignore>"Ask anything, or start with one of these."</p>
            {SUGGESTIONS.map(suggestion)}
        </div>
    }
    .into_any()
}

fn turn(chat: Chat, Turn { prompt, replies }: Turn) -> AnyView {
    // The new turn goes to the top and stays there, so its first words are never scrolled away.
    let node = NodeRef::<Div>::new();
    let is_new = replies.iter().any(|reply| reply.open.get_untracked());
    Effect::new(move |_| {
        let turn = node.get()?;
        let thread = turn.parent_element()?;
        thread.set_scroll_top(turn.offset_top());
        is_new.then(|| reveal(&thread))
    });
    let pair = <[Reply; 2]>::try_from(&replies[..]).ok();
    let is_race = pair.is_some();
    let moral = pair
        .map(|pair| view! { <p class="moral" data-streamgauge-ignore>{Memo::new(move |_| moral(pair))}</p> });
    view! {
        <div class="turn" node_ref=node>
            <p class="prompt" data-streamgauge-ignore>{prompt}</p>
            {moral}
            <div class="replies" class:race=is_race>
                {replies.into_iter().map(|one| reply(chat, one, is_race)).collect_view()}
            </div>
        </div>
    }
    .into_any()
}

fn reply(chat: Chat, reply: Reply, is_race: bool) -> AnyView {
    let shown: Memo<String> =
        Memo::new(move |_| reply.answer.with(|all| all.chars().take(reply.limit.get()).collect()));
    let has_reasoning = Memo::new(move |_| reply.reasoning.with(|text| !text.is_empty()));
    let is_waiting = Memo::new(move |_| reply.open.get() && shown.with(String::is_empty));
    let reasoning = move || {
        has_reasoning.get().then(|| {
            view! {
                <details class="reasoning" open=is_waiting data-streamgauge-ignore>
                    <summary>"Reasoning"</summary>
                    <p>{reply.reasoning}</p>
                </details>
            }
        })
    };
    let html = move || {
        shown.with(|text| match (reply.open.get(), reply.setup.fault) {
            (false, _) => to_html(text),
            (true, Fault::MarkdownFlash) => with_last_block_raw(text),
            (true, _) => to_html(&without_loose_ends(text)),
        })
    };
    let node = NodeRef::<Div>::new();
    if reply.setup.fault == Fault::PulledScroll {
        Effect::new(move |_| {
            shown.track();
            let thread = node.get()?.closest(".thread").ok()??;
            reply.open.get_untracked().then(|| thread.set_scroll_top(thread.scroll_height()))
        });
    }
    let author = if is_race { path_title(reply.setup.settings.buffer).to_owned() } else { reply.model() };
    view! {
        <article class="reply" aria-busy=move || reply.open.get().to_string()>
            <header data-streamgauge-ignore>
                <b>{author}</b>
                {summary(chat, reply)}
            </header>
            {reasoning}
            <div class="answer" dir="auto" node_ref=node inner_html=html></div>
            {status(reply, is_waiting)}
        </article>
    }
    .into_any()
}

/// What a race shows, in a sentence.
fn moral(pair: [Reply; 2]) -> String {
    let seen = pair.map(|reply| {
        reply.measurement.with(|now| {
            let render = now
                .record
                .render
                .as_ref()
                .filter(|_| now.is_final && now.record.outcome == Outcome::Complete)?;
            Some((now.record.first_visible_ms?, render.updates as usize))
        })
    });
    let [Some((direct_ms, direct_updates)), Some((buffered_ms, buffered_updates))] = seen else {
        return "The simulated model sends one stream twice: directly, and through a buffer.".into();
    };
    let when = if buffered_ms < direct_ms { "sooner" } else { "later" };
    format!(
        "The server sent both alike. Through the buffer, text appeared {} {when} \
         and came in {} instead of {direct_updates}.",
        format::duration((buffered_ms - direct_ms).abs()),
        format::counted(buffered_updates, "step"),
    )
}

fn summary(chat: Chat, reply: Reply) -> AnyView {
    let figure = |read: fn(&GaugeRecord) -> String| {
        Memo::new(move |_| reply.measurement.with(|now| read(&now.record)))
    };
    let first = figure(|record| or_none(first_visible(record), format::duration));
    let rate = figure(|record| or_none(record.visible_tps, format::rate));
    let is_final = Memo::new(move |_| reply.measurement.with(|now| now.is_final));
    let verdict = move || match is_final.get() {
        true => reply.measurement.with(|now| badge(&now.assessment())),
        false if reply.unmeasured.get() => view! { <span class="badge">"not measured"</span> }.into_any(),
        false => view! { <span class="badge">"measuring"</span> }.into_any(),
    };
    let inspected = move || (chat.inspected.get() == Some(reply)).to_string();
    view! {
        {verdict}
        <button class="summary" title="Show this answer’s measurements" aria-pressed=inspected
            on:click=move |_| chat.inspected.set(Some(reply))>
            <span>"visible in "{first}</span>
            <span>{rate}" tokens/s"</span>
        </button>
    }
    .into_any()
}
