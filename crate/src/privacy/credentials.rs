//! Takes credentials out of an error's message. It goes by their look, so only `keepText` relies on it.

use super::looks_random;

const REMOVED: &str = "[removed]";
const LONGEST_MESSAGE_BYTES: usize = 300;
/// More is read than is kept, so that a secret which straddles the cut is still recognised.
const READ_BYTES: usize = 600;
/// Anything shorter stands in ordinary words.
const SHORTEST_SECRET_BYTES: usize = 6;
const KEY_PREFIXES: [&str; 10] =
    ["sk-", "sk_", "gsk_", "xai-", "hf_", "pplx-", "csk-", "AIza", "AKIA", "eyJ"];

/// `secrets` are the request's own credentials; keys of the backend's are recognised by their look.
pub fn without_credentials(message: &str, secrets: &[String]) -> String {
    let message = message.trim();
    let message = &message[..message.floor_char_boundary(READ_BYTES)];
    let mut hidden = vec![false; message.len()];

    for secret in secrets.iter().filter(|secret| secret.len() >= SHORTEST_SECRET_BYTES) {
        message.match_indices(secret).for_each(|(at, _)| hidden[at..][..secret.len()].fill(true));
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
    let is_basic = previous == "Basic" && word.bytes().skip(1).any(|byte| !byte.is_ascii_lowercase());
    is_basic
        || KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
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
            ("Basic YWRhOnB3 is no Basic login", "Basic [removed] is no Basic login"),
            ("api_key=letmein99 refused", "api_key=[removed] refused"),
            ("9f86d081884c7d659a2feaa0c55ad015 is revoked", "[removed] is revoked"),
            (
                "GET https://u:pw@a.test/v1?key=abc&x=1 failed",
                "GET https://[removed]@a.test/v1?[removed] failed",
            ),
            ("who is opensesame?", "who is [removed]?"),
        ] {
            assert_eq!(without_credentials(message, &["opensesame".into()]), clean);
        }
    }

    #[test]
    fn leaves_ordinary_messages() {
        for message in [
            "Rate limit reached for gpt-4o-mini-2024-07-18: 30000 tokens per minute",
            "Your API key is missing. Is the token expired?",
            "The model 'gpt-9' doesn't exist, and you can't use it",
            "模型过载",
        ] {
            assert_eq!(without_credentials(message, &[]), message);
        }
    }

    #[test]
    fn any_message_comes_out_short() {
        let alphabet: Vec<char> = "ak-:/@?=. é語\n*1'".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let message: String =
                (0..random.usize(..900)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            assert!(without_credentials(&message, &[]).len() < LONGEST_MESSAGE_BYTES + 20);
        }
    }
}
