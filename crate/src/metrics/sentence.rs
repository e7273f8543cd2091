/// These end a sentence whatever follows them.
const FULL_STOPS: [char; 6] = ['。', '！', '？', '؟', '।', '۔'];

/// The length, in characters, of the first whole sentence or line of prose in a Markdown answer.
/// `None` if none has ended. `pause` is the answer's length at its first wait for a tool, after which the next
/// sentence often follows with no space.
pub fn first_sentence_end(answer: &str, pause: Option<u32>) -> Option<u32> {
    let mut chars = 0;
    for line in answer.split_inclusive('\n') {
        let is_fence = line.trim_start().starts_with("```");
        let mut has_words = false;
        let mut content_end = chars;
        for (offset, character) in line.char_indices() {
            chars += 1;
            // Digits alone are a list's number.
            has_words |= character.is_ascii_alphabetic() || !character.is_ascii();
            if !character.is_whitespace() {
                content_end = chars;
            }
            let ends = match character {
                '\n' => true,
                '.' | '!' | '?' | ':' | '…' if pause == Some(chars) => true,
                '.' | '!' | '?' => begins_anew(&line[offset + 1..]),
                _ => FULL_STOPS.contains(&character),
            };
            if ends && has_words && !is_fence {
                return Some(content_end);
            }
        }
    }
    None
}

/// What follows a full stop is not the rest of "3.5" or of "e.g. this".
fn begins_anew(rest: &str) -> bool {
    let rest = rest.trim_start_matches(['*', '_', '"', ')']);
    rest.starts_with(' ') && !rest.trim_start().starts_with(|next: char| next.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_sentence_or_line() {
        for (first, rest) in [
            ("Hello there.", " More"),
            ("Pi is 3.14, e.g. roughly!", " More"),
            ("# Title", "  \nMore"),
            ("1. First item", "\n2. Second"),
            ("```js\nlet a = 1;", "\nmore"),
            ("**Yes.", "** More"),
            ("こんにちは。", "元気"),
        ] {
            assert_eq!(
                first_sentence_end(&format!("{first}{rest}"), None),
                Some(first.chars().count() as u32),
                "{first}"
            );
        }
        assert_eq!(first_sentence_end("Still going", None), None);
    }

    #[test]
    fn a_tool_call_ends_a_sentence_only_after_its_punctuation() {
        assert_eq!(first_sentence_end("Let me check that.It rains. More", Some(18)), Some(18));
        assert_eq!(first_sentence_end("Let me check that. More", Some(6)), Some(18));
    }
}
