//! What the reader went through beyond the first text: the whole turn, and how the page treated them.

use crate::format::{count, duration, or_none};
use crate::widgets::figure;
use leptos::prelude::*;
use streamgauge::GaugeRecord;

/// A name, a value, and what it means.
type Figure = (&'static str, String, &'static str);

/// None unless the turn says more than its one request does.
pub fn turn(record: &GaugeRecord) -> Option<AnyView> {
    let turn = record.turn.as_ref().filter(|turn| turn.step > 1 || turn.answer_ms != turn.first_text_ms)?;
    let time = |ms| or_none(ms, duration);
    let title = format!("The whole turn, up to request {}", turn.step);
    Some(section(
        title,
        vec![
            ("First text", time(turn.first_text_ms), "From Enter to any answer text"),
            ("The answer", time(turn.answer_ms), "To text that no tool call follows"),
            ("Longest silence", time(turn.longest_silence_ms), "With nothing new on screen"),
        ],
    ))
}

/// None for a record of a release that did not measure these.
pub fn while_streaming(record: &GaugeRecord) -> Option<AnyView> {
    let (quick, steady) = record.responsiveness.as_ref().zip(record.stability.as_ref())?;
    let time = |ms| or_none(ms, duration);
    Some(section(
        "While it streamed".into(),
        vec![
            ("Frozen", time(quick.frozen_ms), "What frames took beyond 50 ms"),
            ("Longest frame", time(quick.longest_frame_ms), "The longest single freeze"),
            ("Slowest input", time(quick.input_latency_ms), "If the reader typed or clicked"),
            ("Scroll pulls", or_none(steady.scroll_pulls.map(f64::from), count), "If the reader scrolled up"),
            ("Markdown flash", time(steady.markup_ms), "Shown, and later rendered away"),
            ("Stop took", time(quick.stop_ms), "If the reader pressed it"),
        ],
    ))
}

fn section(title: String, figures: Vec<Figure>) -> AnyView {
    let shown =
        |(name, value, note): Figure| figure(name, Signal::stored(value), Signal::stored(note.into()));
    view! {
        <section class="experience">
            <h3>{title}</h3>
            <dl class="figures">{figures.into_iter().map(shown).collect_view()}</dl>
        </section>
    }
    .into_any()
}
