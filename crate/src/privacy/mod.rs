//! What may enter a record from text that a server or a router wrote.
//!
//! Such text can quote the conversation in any form, and no filter would find every quotation. So an error and a path
//! keep only words from a list. Names and ids cannot be listed, and are kept if they have the shape of one and repeat
//! nothing of the conversation.

mod conversation;
mod credentials;
mod error;
mod route;

pub use conversation::Conversation;
pub use error::{Failure, NOT_AN_OUTCOME, is_error_code};
pub use route::{named_endpoint, route};

use sha2::{Digest, Sha256};

/// The SHA-256 of the salt followed by the text, in hex.
pub fn hash(salt: &str, text: &str) -> String {
    format!("{:x}", Sha256::new().chain_update(salt).chain_update(text).finalize())
}

/// The words of an identifier in `snake_case`, `kebab-case`, `dotted.case` or `camelCase`.
fn words(identifier: &str) -> impl Iterator<Item = &str> {
    identifier.split(['_', '-', '.']).flat_map(|part| {
        let humps = part.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        humps.filter_map(|hump| str::from_utf8(hump).ok())
    })
}

/// Whether a list of words, separated by white space, has this one in any case.
fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Random text keeps switching between digits and letters, and from lower case to upper. Names seldom do.
fn looks_random(text: &str, shortest: usize) -> bool {
    let switches = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && (pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()))
    };
    let count = text.as_bytes().windows(2).filter(switches).count();
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    // Camel case switches too, about once in five characters.
    text.len() >= shortest && count >= 3 && count * if has_digit { 5 } else { 4 } >= text.len()
}
