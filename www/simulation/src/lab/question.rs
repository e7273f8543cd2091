//! Finds the user's question in a message that an app has filled with context, history and instructions.

use crate::api::Request;

/// What templates put before the user's words, as `Question:` or `<question>`.
const LABELS: [&str; 8] =
    ["question", "query", "user", "human", "user question", "user query", "user_question", "user_query"];
const SENTENCE_ENDS: [char; 7] = ['.', '!', '?', '\n', '。', '！', '？'];
/// A request for a title says so near the start or the end of its instructions.
const TITLE_SENTENCES: usize = 3;

/// All that follows the last label for the user's words, or the whole message if it has none. Takes lower case.
pub fn latest_turn(message: &str) -> &str {
    labelled(message).map_or(message, |start| &message[start..])
}

fn labelled(message: &str) -> Option<usize> {
    let starts_phrase = |at: usize| {
        let before = message[..at].trim_end_matches([' ', '\t', '#', '*']);
        before.is_empty() || before.ends_with(SENTENCE_ENDS)
    };
    let after = |label: &str| {
        let (tag, heading) = (format!("<{label}>"), format!("{label}:"));
        let headed = message.rmatch_indices(&heading).find(|&(at, _)| starts_phrase(at));
        message.rfind(&tag).map(|at| at + tag.len()).max(headed.map(|(at, _)| at + heading.len()))
    };
    LABELS.into_iter().filter_map(after).max()
}

/// The words of the sentence that is most likely the user's: the last question, or else the last sentence.
pub fn key(turn: &str) -> String {
    // A closing tag with no opening one ends a label such as `<question>`.
    let outside = without_elements(turn);
    let own = outside.split("</").next().unwrap_or_default();
    let text =
        if own.contains(char::is_alphanumeric) { own } else { turn.split("</").next().unwrap_or_default() };
    let sentences: Vec<&str> = text
        .split_inclusive(SENTENCE_ENDS)
        .filter_map(|sentence| sentence.rsplit([':', '>', ']']).next())
        .filter(|sentence| sentence.contains(char::is_alphanumeric))
        .collect();
    let chosen = sentences.iter().rfind(|sentence| sentence.ends_with(['?', '？'])).or(sentences.last());
    words(chosen.unwrap_or(&turn)).collect::<Vec<_>>().join(" ")
}

/// Leaves out each `<context>…</context>` and the like.
fn without_elements(text: &str) -> String {
    let mut kept = String::new();
    // Where each tag that is still open starts in `kept`.
    let mut open: Vec<(&str, usize)> = Vec::new();
    for (index, piece) in text.split('<').enumerate() {
        let tag = piece.split_once('>').filter(|_| index > 0);
        let closed = tag.and_then(|(tag, _)| tag.strip_prefix('/'));
        // Looking only a few tags back keeps a message of unmatched tags from taking quadratic time.
        let opened = open.iter().enumerate().rev().take(16).find(|(_, (name, _))| Some(*name) == closed);
        if let (Some((depth, &(_, start))), Some((_, rest))) = (opened, tag) {
            open.truncate(depth);
            kept.truncate(start);
            kept.extend(["\n", rest]);
            continue;
        }
        open.extend(tag.and_then(|(tag, _)| tag.split(' ').next()).map(|name| (name, kept.len())));
        kept.extend([if index > 0 { "<" } else { "" }, piece]);
    }
    kept
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Apps ask the same model to name the conversation, and quote the user's question when they do.
pub fn asks_for_title(request: &Request) -> bool {
    let asks = |sentence: &str| {
        let has = |any: &[&str]| words(sentence).any(|word| any.contains(&word));
        has(&["title"])
            && has(&["generate", "create", "write", "give", "provide", "suggest", "summarize", "summarise"])
            && has(&["conversation", "chat", "thread", "message", "short", "concise", "brief"])
            && !has(&["when", "if", "each", "every", "always", "never"])
    };
    [&request.instructions, &request.prompt].into_iter().any(|text| {
        let text = text.to_lowercase();
        let sentences =
            || text.split(SENTENCE_ENDS).filter(|sentence| sentence.contains(char::is_alphabetic));
        sentences().take(TITLE_SENTENCES).chain(sentences().rev().take(TITLE_SENTENCES)).any(asks)
    })
}
