//! The parts of a record that describe the reader's experience beyond one request's timing.

use super::shape::parts;

parts! {
    /// One action of the reader's and all the requests that answer it.
    ///
    /// Times count from the action and are as of this record's end, so the record with the highest `step` has the turn's
    /// final figures. Exactly one record of a turn that showed text has `perceived_ms`, which equals `first_text_ms`.
    #[derive(Default)]
    pub struct Turn {
        pub id: String,
        /// This request's place in the turn, from 1.
        pub step: u32,
        /// The turn's place among this page's turns, from 1.
        pub number: u32,
        /// The first new text of any kind but the question's echo: a status line, reasoning or the answer.
        pub first_progress_ms: Option<f64>,
        /// The first answer text, even if it is only "Let me check".
        pub first_text_ms: Option<f64>,
        /// The first text that no tool call follows: the answer proper.
        pub answer_ms: Option<f64>,
        /// The last text.
        pub done_ms: Option<f64>,
        /// The longest time after the first text in which no new text showed, tools included. A ticking clock is no new text.
        pub longest_silence_ms: Option<f64>,
    }

    /// How quickly the page reacted while the answer came. A figure is null if the browser cannot tell, or the reader did not try.
    #[derive(Default)]
    pub struct Responsiveness {
        /// The sum of what frames took beyond 50 ms each.
        pub frozen_ms: Option<f64>,
        pub longest_frame_ms: Option<f64>,
        /// From the slowest key press or click to its paint, as INP counts it.
        pub input_latency_ms: Option<f64>,
        /// From Stop to the last new text.
        pub stop_ms: Option<f64>,
    }

    /// How steady the page kept the text while the answer came.
    #[derive(Default)]
    pub struct Stability {
        /// Times that the page scrolled back to the end after the reader had scrolled away from it.
        pub scroll_pulls: Option<u32>,
        /// The time for which Markdown syntax showed that was later rendered away.
        pub markup_ms: Option<f64>,
    }
}
