//! What the words of an app's answers say about the app.

use crate::GaugeRecord;
use crate::record::{Delivery, Format, FoundBy};

/// The start of an answer that has to be found. An app may add a name before it, or sources after it.
const OPENING_LETTERS: usize = 40;
/// An app shows its own message at once, or types it out, but then it is short.
const LEAST_UPDATES: u32 = 5;
const LONGEST_MESSAGE_WORDS: u32 = 60;

/// Whether the app showed what the simulated model writes, however it rendered the Markdown.
pub fn is_simulated(expected: &str, answer: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let opening: String = letters(expected).chars().take(OPENING_LETTERS).collect();
    !opening.is_empty() && letters(answer).contains(&opening)
}

/// Whether different prompts all got one message of the app's own, as when it shows an error where the answer would be.
/// The records have their `text`, with the prompt as it was typed.
///
/// A stand-in for a model may also write the same each time. It is told by streaming, at length or in a model's format.
pub fn is_one_message(records: &[GaugeRecord]) -> bool {
    let texts: Vec<_> = records.iter().filter_map(|record| record.text.as_ref()).collect();
    let Some(first) = texts.first().filter(|_| texts.len() == records.len()) else { return false };
    let gist = |text: &crate::record::Texts| {
        // A message may quote the prompt, and hold a time or a request's id.
        let own = text.prompt.as_ref().map_or(text.answer.clone(), |prompt| text.answer.replace(prompt, ""));
        own.split_whitespace().filter(|word| !word.contains(char::is_numeric)).collect::<Vec<_>>().join(" ")
    };
    let message = gist(first);
    !message.is_empty()
        && texts.iter().any(|text| text.prompt != first.prompt)
        && texts.iter().all(|text| gist(text) == message)
        && !records.iter().any(is_from_a_model)
}

fn is_from_a_model(record: &GaugeRecord) -> bool {
    let has_streamed = record.delivery == Delivery::Buffered
        || [&record.arrival, &record.render]
            .into_iter()
            .flatten()
            .any(|cadence| cadence.updates >= LEAST_UPDATES);
    let has_model_format = record.found_by == Some(FoundBy::Format)
        && !matches!(record.format, None | Some(Format::Generic | Format::Text | Format::Gradio));
    has_streamed && (has_model_format || record.answer_words > LONGEST_MESSAGE_WORDS)
}
