//! No body may panic the decoder, or decode differently for being cut. Fixtures serve as seeds.
#![no_main]

use streamgauge::request::Asked;
use streamgauge::tokens::Estimate;
use streamgauge::wire::{Decoder, Delta, Facts};

const CONTENT_TYPES: [&str; 4] =
    ["text/event-stream", "application/x-ndjson", "application/json", "text/plain"];

fn decode(content_type: &str, body: &[u8], read_size: usize) -> ([String; 4], u32, Facts) {
    let mut decoder = Decoder::new(content_type, None);
    let mut reads: Vec<_> = body.chunks(read_size).map(|read| decoder.push(read, 0.0)).collect();
    reads.push(decoder.finish(true));
    let mut texts = <[String; 4]>::default();
    for piece in reads.iter().flat_map(|read| &read.pieces) {
        texts[piece.kind as usize] += &piece.text;
    }
    (texts, reads.iter().map(|read| read.events).sum(), decoder.facts().clone())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let body = input.windows(5).position(|line| line == b"\n---\n").map_or(input, |at| &input[at + 5..]);
    for content_type in CONTENT_TYPES {
        let whole = decode(content_type, body, usize::MAX);
        assert_eq!(decode(content_type, body, 1 + input.len() % 23), whole, "as {content_type}");
    }
    let text = String::from_utf8_lossy(body);
    Asked::read(&text, Some(&text));
    Decoder::new("", None).push_delta(Delta::from_json(&text), 0.0);
    Estimate::default().push(&text);
});
