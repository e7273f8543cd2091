//! The test stream of `streamgauge origin`.

use crate::api::{Api, Envelope, Reply};
use crate::script::{Ending, Part, Script, Usage};

const SENTENCE: &str = "This test answer is written a word at a time, and each word says when it left the server, \
    so any delay on its way to you can be measured. ";
/// About 30 kB in 3 s: several blocks of any usual buffer, and several periods of any usual timer.
const REPEATS: usize = 5;

pub fn test_stream() -> Reply {
    let mut script = Script::default();
    let mut gap_ms = 0.0;
    for (index, word) in SENTENCE.repeat(REPEATS).split_inclusive(' ').enumerate() {
        script.add(gap_ms, Part::Answer(word.into()));
        // The pace comes in slow waves. If it were steady, a timer's bursts would be of one size, like a buffer's.
        gap_ms = 20.0 + 12.0 * (index as f64 / 9.0).sin();
    }
    script.add(gap_ms, Part::Finish(Ending::Complete, Usage::default()));
    Api::Chat.stream(script, &Envelope { id: "origin".into(), ..Envelope::default() })
}
