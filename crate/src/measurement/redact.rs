//! Providers echo keys, URLs, prompts and answers in their error messages. None of that may enter the log.

use super::endpoint::looks_random;

const REMOVED: &str = "[removed]";
const LONGEST_MESSAGE_BYTES: usize = 300;
/// More is read than is kept, so that a secret which straddles the cut is still recognised.
const READ_BYTES: usize = 600;
/// A run this long that also stands in a private text is an echo of it, not chance.
const ECHO_BYTES: usize = 20;
/// Anything shorter stands in ordinary words.
const SHORTEST_SECRET_BYTES: usize = 6;
const KEY_PREFIXES: [&str; 10] =
    ["sk-", "sk_", "gsk_", "xai-", "hf_", "pplx-", "csk-", "AIza", "AKIA", "eyJ"];

/// `secrets` are the request's own credentials; keys of the backend's are recognised by their look.
/// `texts` are private like the prompt.
pub fn redact(message: &str, secrets: &[String], prompt: Option<&str>, texts: &[&str]) -> String {
    let message = message.trim();
    let message = &message[..message.floor_char_boundary(READ_BYTES)];
    let mut hidden = vec![false; message.len()];

    if prompt.is_none() {
        hide_quotations(message, &mut hidden);
    }
    let prompt = prompt.unwrap_or("");
    let short_lines = prompt.lines().filter(|line| line.len() < ECHO_BYTES);
    for secret in secrets.iter().map(String::as_str).chain(short_lines) {
        if secret.len() >= SHORTEST_SECRET_BYTES {
            message.match_indices(secret).for_each(|(at, _)| hidden[at..][..secret.len()].fill(true));
        }
    }
    for (at, _) in message.char_indices() {
        let end = message.ceil_char_boundary(at + ECHO_BYTES);
        let run = &message[at..end];
        if run.len() >= ECHO_BYTES && texts.iter().chain([&prompt]).any(|text| text.contains(run)) {
            hidden[at..end].fill(true);
        }
    }
    hide_words(message, &mut hidden);

    let mut clean = String::new();
    for (at, character) in message.char_indices() {
        if clean.len() >= LONGEST_MESSAGE_BYTES {
            clean.push('…');
            break;
        } else if !hidden[at] {
            clean.push(if character.is_control() { ' ' } else { character });
        } else if at == 0 || !hidden[at - 1] {
            clean.push_str(REMOVED);
        }
    }
    clean
}

/// Without the prompt to compare with, any quotation of several words may be of it.
fn hide_quotations(message: &str, hidden: &mut [bool]) {
    let bytes = message.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let mut at = 0;
    while at < bytes.len() {
        let (mark, from) = (bytes[at], at + 1);
        // A mark inside a word is an apostrophe.
        if matches!(mark, b'"' | b'\'' | b'`') && !is_letter(at.wrapping_sub(1)) {
            at = (from..bytes.len())
                .find(|&to| bytes[to] == mark && !is_letter(to + 1))
                .unwrap_or(bytes.len());
            if bytes[from..at].iter().any(|&byte| byte == b' ' || !byte.is_ascii()) {
                hidden[from..at].fill(true);
            }
        }
        at += 1;
    }
}

fn hide_words(message: &str, hidden: &mut [bool]) {
    let is_separator = |character: char| " \n\t\"'`,;()[]{}<>".contains(character);
    let mut previous = "";
    for word in message.split(is_separator).filter(|word| !word.is_empty()) {
        let word = word.trim_end_matches(['.', '?', '!']);
        let at = word.as_ptr() as usize - message.as_ptr() as usize;
        let hidden = &mut hidden[at..at + word.len()];
        if let Some(query) = word.find('?').filter(|&query| word[query..].contains('=')) {
            hidden[query + 1..].fill(true);
        }
        if let (Some(scheme), Some(host)) = (word.find("://"), word.rfind('@')) {
            hidden[(scheme + 3).min(host)..host].fill(true);
        }
        for part in word.split(['=', ':', '/']).filter(|part| !part.is_empty()) {
            if is_key(part, previous) {
                hidden[part.as_ptr() as usize - word.as_ptr() as usize..][..part.len()].fill(true);
            }
            previous = part;
        }
    }
}

fn is_key(word: &str, previous: &str) -> bool {
    let ends_with = |label: &&str| {
        let tail = previous.len().checked_sub(label.len()).and_then(|from| previous.get(from..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(label))
    };
    let is_announced = ["key", "token", "bearer", "provided", "secret", "password"].iter().any(ends_with);
    let is_plain_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        || word.contains("***")
        || looks_random(word, 20)
        || (is_announced && word.len() >= 8 && !is_plain_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removes_keys() {
        for (message, clean) in [
            (
                "Incorrect API key provided: sk-proj-abc***xyz. See docs.",
                "Incorrect API key provided: [removed]. See docs.",
            ),
            ("bad header 'Bearer my-own-key-1'", "bad header 'Bearer [removed]'"),
            ("api_key=letmein99 refused", "api_key=[removed] refused"),
            ("9f86d081884c7d659a2feaa0c55ad015 is revoked", "[removed] is revoked"),
            (
                "GET https://u:pw@a.test/v1?key=abc&x=1 failed",
                "GET https://[removed]@a.test/v1?[removed] failed",
            ),
            ("who is opensesame?", "who is [removed]?"),
        ] {
            assert_eq!(redact(message, &["opensesame".into()], Some(""), &[]), clean);
        }
    }

    #[test]
    fn removes_an_echo_of_the_prompt() {
        let prompt = "Be brief\nMy diagnosis is très confidential, do not share it";
        assert_eq!(
            redact(
                "invalid: [Be brief], input='My diagnosis is très confidential, do'",
                &[],
                Some(prompt),
                &[]
            ),
            "invalid: [[removed]], input='[removed]'"
        );
    }

    #[test]
    fn removes_an_echo_of_the_answer() {
        let answer = "Your test results show a problem";
        assert_eq!(redact(&format!("Not JSON: {answer}"), &[], Some("hi"), &[answer]), "Not JSON: [removed]");
    }

    #[test]
    fn removes_quotations_when_the_prompt_is_unknown() {
        assert_eq!(
            redact("'inputs' is bad: 'I can't sleep' or \"眠れない\" or `cut short", &[], None, &[]),
            "'inputs' is bad: '[removed]' or \"[removed]\" or `[removed]"
        );
    }

    #[test]
    fn leaves_ordinary_messages() {
        for message in [
            "Rate limit reached for gpt-4o-mini-2024-07-18: 30000 tokens per minute",
            "Your API key is missing. Is the token expired?",
            "The model 'gpt-9' doesn't exist, and you can't use it",
            "模型过载",
        ] {
            assert_eq!(redact(message, &[], None, &[]), message);
        }
    }

    #[test]
    fn any_message_comes_out_short() {
        let alphabet: Vec<char> = "ak-:/@?=. é語\n*1'".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let message: String =
                (0..random.usize(..900)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let prompt = random.bool().then(|| &message[..message.floor_char_boundary(40)]);
            assert!(redact(&message, &[], prompt, &[]).len() < LONGEST_MESSAGE_BYTES + 20);
        }
    }
}
