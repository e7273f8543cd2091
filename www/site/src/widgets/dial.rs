use leptos::html::Input;
use leptos::prelude::*;

/// What a dial's field accepts.
#[derive(Clone, Copy, Default)]
pub enum Accepts {
    /// A number between the slider's ends, once it is entered. One outside them gives way to the nearer.
    #[default]
    Stops,
    /// The same, between these ends.
    Between(f64, f64),
    /// Any amount, as it is typed. Zero counts if the slider starts there. What is no amount is passed on as NaN.
    AnyAmount,
}

/// A slider over round values, and a field for the others.
#[component]
pub fn Dial(
    label: &'static str,
    unit: &'static str,
    stops: &'static [f64],
    #[prop(optional)] accepts: Accepts,
    #[prop(into)] value: Signal<f64>,
    #[prop(into)] set: Callback<(f64,)>,
) -> impl IntoView {
    let last = stops.len() - 1;
    let (min, max) = match accepts {
        Accepts::Stops => (stops[0], Some(stops[last])),
        Accepts::Between(min, max) => (min, Some(max)),
        Accepts::AnyAmount => (0.0, None),
    };
    let field = NodeRef::<Input>::new();
    // With the value that it is about, so that it goes when that changes.
    let remark = RwSignal::new(None::<(f64, String)>);
    // Writing what the field already means would move the caret, and drop a point that was just typed.
    Effect::new(move |_| {
        let (field, value) = (field.get()?, value.get());
        (!value.is_nan() && field.value_as_number() != value).then(|| field.set_value(&value.to_string()))
    });

    let position = move || stops.partition_point(|&stop| stop < value.get()).min(last);
    let slide = move |event| set.run((stops[event_target_value(&event).parse().unwrap_or(0).min(last)],));
    let typed = move |_| {
        let Some(amount) = field.get().filter(|_| max.is_none()).map(|field| field.value_as_number()) else {
            return;
        };
        let least = if stops[0] == 0.0 { "0 or more" } else { "above 0" };
        let counts = amount > 0.0 || amount == stops[0];
        remark.set((!counts).then(|| (f64::NAN, format!("Enter a number, {least}."))));
        set.run((if counts { amount } else { f64::NAN },));
    };
    let entered = move |_| {
        let Some((field, max)) = field.get().zip(max) else { return };
        let asked = field.value_as_number();
        let taken = if asked.is_nan() { value.get() } else { asked.clamp(min, max) };
        remark.set((taken != asked).then(|| (taken, format!("It goes from {min} to {max}."))));
        field.set_value(&taken.to_string());
        set.run((taken,));
    };
    let remark = move || {
        let (_, text) = remark.get().filter(|(about, _)| about.total_cmp(&value.get()).is_eq())?;
        Some(view! { <p class="remark" role="status">{text}</p> })
    };
    view! {
        <div class="dial">
            <label>
                <span>{label}</span>
                <input node_ref=field type="number" min=min max=max step="any" on:input=typed on:change=entered />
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
            {remark}
        </div>
    }
    .into_any()
}
