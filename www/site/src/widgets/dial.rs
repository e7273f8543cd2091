use leptos::prelude::*;

/// A slider over round values, and a field for any value between its ends.
#[component]
pub fn Dial(
    label: &'static str,
    unit: &'static str,
    stops: &'static [f64],
    #[prop(into)] value: Signal<f64>,
    #[prop(into)] set: Callback<(f64,)>,
) -> impl IntoView {
    let last = stops.len() - 1;
    let (min, max) = (stops[0], stops[last]);
    let position = move || stops.partition_point(|&stop| stop < value.get()).min(last);
    let slide = move |event| set.run((stops[event_target_value(&event).parse().unwrap_or(0).min(last)],));
    let enter = move |event| {
        let field: web_sys::HtmlInputElement = event_target(&event);
        let entered = field.value().parse().map_or(value.get(), |entered: f64| entered.clamp(min, max));
        field.set_value(&entered.to_string());
        set.run((entered,));
    };
    view! {
        <div class="dial">
            <label>
                <span>{label}</span>
                <input type="number" min=min max=max step="any" prop:value=value on:change=enter />
                <span class="unit">{unit}</span>
            </label>
            <input
                type="range"
                min=0
                max=last
                aria-label=label
                aria-valuetext=move || format!("{} {unit}", value.get())
                prop:value=position
                on:input=slide
            />
        </div>
    }
    .into_any()
}
