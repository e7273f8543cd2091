//! The frame around the three views.

use crate::chat::{Chat, ChatView};
use crate::feel::FeelView;
use crate::kit::Kit;
use crate::log::{Files, LogView, Storage};
use crate::route::{Router, View};
use crate::tokenizer::Tokenizer;
use leptos::prelude::*;

pub fn app(tokenizer: Tokenizer, storage: Storage) -> AnyView {
    let kit = Kit::install(tokenizer);
    let router = Router::start();
    provide_context(tokenizer);
    provide_context(storage);
    provide_context(kit);
    provide_context(router);
    let chat = Chat::new(kit);
    provide_context(chat);
    provide_context(Files::new());

    let main = NodeRef::<leptos::html::Main>::new();
    let current = move || {
        let (view, query) = router.visit.get();
        document().set_title(&format!("{} · streamgauge", view.title()));
        match view {
            View::Chat => view! { <ChatView query /> }.into_any(),
            View::Feel => view! { <FeelView query /> }.into_any(),
            View::Log => view! { <LogView query /> }.into_any(),
        }
    };
    let left = move || {
        let notice = view! { <p class="notice warn" role="status" data-streamgauge-ignore>{Chat::LEFT}</p> };
        chat.left.get().then_some(notice)
    };
    // A link to a fragment would change the route.
    let skip = move |_| drop(main.get().map(|main| main.focus()));
    view! {
        <header class="masthead" data-streamgauge-ignore>
            <button class="skip" on:click=skip>"Skip to content"</button>
            <a class="brand" href=move || router.href(View::Chat)>
                <img src="icon.svg" alt="" width="26" height="26" />
                <span>"streamgauge"</span>
            </a>
            <nav aria-label="Views">{View::ALL.map(|view| link(router, view))}</nav>
            <ThemeSwitch />
        </header>
        <main node_ref=main tabindex="-1">{left}{current}</main>
        <footer data-streamgauge-ignore>
            "Measurements are made in this tab and kept in this browser. They hold no prompt or answer."
        </footer>
    }
    .into_any()
}

fn link(router: Router, view: View) -> AnyView {
    let current = move || router.visit.with(|(shown, _)| (*shown == view).then_some("page"));
    view! { <a href=move || router.href(view) aria-current=current>{view.title()}</a> }.into_any()
}

#[component]
fn ThemeSwitch() -> impl IntoView {
    const KEY: &str = "streamgauge-theme";
    let storage = || window().local_storage().ok().flatten();
    let chosen = RwSignal::new(storage().and_then(|storage| storage.get_item(KEY).ok().flatten()));
    Effect::new(move |_| {
        let (theme, root) = chosen.get().zip(document().document_element())?;
        root.set_attribute("data-theme", &theme).ok()
    });
    let switch = move |_| {
        let system = || window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let dark = chosen
            .get()
            .map_or_else(|| system().is_some_and(|query| query.matches()), |theme| theme == "dark");
        let theme = if dark { "light" } else { "dark" };
        storage().map(|storage| storage.set_item(KEY, theme));
        chosen.set(Some(theme.into()));
    };
    view! { <button class="theme" aria-label="Switch between light and dark" on:click=switch></button> }
        .into_any()
}
