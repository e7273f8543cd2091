//! One of several options, by its index.

use leptos::prelude::*;

/// Radio buttons, drawn as chips.
pub fn choices(
    legend: &'static str,
    options: Vec<String>,
    chosen: Signal<usize>,
    choose: Callback<usize>,
) -> AnyView {
    let option = |(index, label): (usize, String)| {
        let checked = move || chosen.get() == index;
        view! {
            <label>
                <input type="radio" name=legend prop:checked=checked on:change=move |_| choose.run(index) />
                <span>{label}</span>
            </label>
        }
    };
    view! {
        <fieldset class="choices">
            <legend>{legend}</legend>
            {options.into_iter().enumerate().map(option).collect_view()}
        </fieldset>
    }
    .into_any()
}

pub fn menu(
    label: &'static str,
    options: Vec<String>,
    chosen: Signal<usize>,
    choose: Callback<usize>,
) -> AnyView {
    let option = |(index, text): (usize, String)| {
        view! { <option value=index prop:selected=move || chosen.get() == index>{text}</option> }
    };
    let change = move |event| choose.run(event_target_value(&event).parse().unwrap_or_default());
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change=change>
                {options.into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}
