use leptos::prelude::*;
use streamgauge::{About, Delta, Options, Outcome};

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    let gauge = streamgauge::install(Options::default().label("app", "outside"));
    let (text, verdict) = (RwSignal::new(""), RwSignal::new(String::new()));
    let describe = move |record: &streamgauge::GaugeRecord| {
        verdict.set(format!("{} {} {}", record.labels["app"], record.outcome, record.visibility));
    };
    gauge.on_record(describe).detach();
    let ask = move |_| {
        let answer = gauge.begin(About::default());
        answer.push(Delta { answer: Some("Hello from Leptos".into()), ..Delta::default() });
        text.set("Hello from Leptos");
        answer.end(Outcome::Complete);
    };
    mount_to_body(move || view! { <button on:click=ask>"Ask"</button> <p>{text}</p> <output>{verdict}</output> });
}
