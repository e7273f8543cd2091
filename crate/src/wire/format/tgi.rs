//! Hugging Face's Text Generation Inference.

use super::{Event, Origin, Reader, Reply};
use crate::record::Format;
use crate::wire::Usage;
use crate::wire::usage::count;

pub struct Tgi;

impl Reader for Tgi {
    fn format(&self) -> Format {
        Format::Tgi
    }

    fn read(&mut self, event: &Event, reply: &mut Reply) -> bool {
        let json = event.json;
        let (token, whole) = (&json["token"], json["generated_text"].as_str());
        match (token["text"].as_str(), whole) {
            (Some(_), _) if token["special"].is_true() => {}
            (Some(text), _) => reply.answer(text),
            (None, Some(text)) if matches!(event.origin, Origin::Body | Origin::Element) => {
                reply.answer(text);
                reply.facts.whole_reply = true;
            }
            _ => return false,
        }
        if whole.is_some() {
            let details = &json["details"];
            let (input, output) = (count(&details["input_length"]), count(&details["generated_tokens"]));
            reply.usage(Usage { input, output, ..Usage::default() });
            reply.finish_reason(details["finish_reason"].word());
            reply.complete();
        }
        true
    }
}
