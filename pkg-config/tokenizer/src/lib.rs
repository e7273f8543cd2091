//! o200k_base, for a Worker. The spelling of a special token counts as ordinary text.

use tiktoken_rs::{Rank, o200k_base_singleton};
use wasm_bindgen::prelude::*;

/// The pattern that parts words backtracks over white space, and its engine panics a million characters deep.
/// A longer run than this is encoded in parts. A power of two falls between the tokens of a run of one character.
const MAX_WHITE_SPACE_RUN: usize = 1 << 16;

#[wasm_bindgen]
pub fn count(text: &str) -> usize {
    encode(text).len()
}

/// The text of each token. A character that spans tokens goes to the last of them.
#[wasm_bindgen]
pub fn split(text: &str) -> Vec<String> {
    let (mut start, mut end) = (0, 0);
    let piece = |token| {
        end += o200k_base_singleton().decode_bytes(&[token]).map_or(0, |bytes| bytes.len());
        let piece = &text[start..text.floor_char_boundary(end)];
        start += piece.len();
        piece.to_owned()
    };
    encode(text).into_iter().map(piece).collect()
}

fn encode(text: &str) -> Vec<Rank> {
    let mut run = 0;
    let ends_part = |character: char| {
        run = if character.is_whitespace() { run % MAX_WHITE_SPACE_RUN + 1 } else { 0 };
        run == MAX_WHITE_SPACE_RUN
    };
    text.split_inclusive(ends_part).flat_map(|part| o200k_base_singleton().encode_ordinary(part)).collect()
}
