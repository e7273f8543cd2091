//! A token count for when neither the provider nor a tokenizer gives one.
//!
//! It parts text as o200k_base does, into words, groups of three digits, punctuation and white space, and gives
//! each part its mean cost. The costs that are not whole tokens are a least-squares fit to that tokenizer;
//! `./dev bench estimate` measures the error on other text.

/// Costs are in hundredths of a token.
const TOKEN: u64 = 100;
/// Most words of up to this many letters are one token.
const SHORT_WORD: u32 = 9;
const LETTER_OF_LONG_WORD: u64 = 25;
const FURTHER_CAPITAL: u64 = 19;
/// A word often takes in the one sign before it, as `.length` and `'s` do.
const WORD_AFTER_SIGN: u64 = 47;
/// A word with no space before it, or with a capital, is split more often.
const UNUSUAL_WORD: u64 = 105;
const FURTHER_SIGN: u64 = 23;
const REPEATED_SIGN: u64 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Class {
    Lower,
    Upper,
    Accented,
    Digit,
    Sign,
    Space,
    #[default]
    LineEnd,
    /// Outside the Latin script, with its cost.
    Wide(u8),
}

impl Class {
    fn of(character: char) -> Self {
        match character {
            'a'..='z' => Self::Lower,
            'A'..='Z' => Self::Upper,
            '0'..='9' => Self::Digit,
            ' ' | '\t' => Self::Space,
            '\n' | '\r' => Self::LineEnd,
            ..='\x7f' => Self::Sign,
            '\u{c0}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' => Self::Accented,
            // Greek, Cyrillic, Hebrew, Arabic, and the scripts of South and Southeast Asia.
            '\u{370}'..='\u{1dff}' => Self::Wide(37),
            // Mostly emoji, which take from one token to three.
            '\u{10000}'.. => Self::Wide(200),
            // Chinese, Japanese, Korean and symbols, which cost much the same.
            _ => Self::Wide(76),
        }
    }
}

fn slack(character: char) -> u64 {
    match character {
        // From Greek to Thai, older vocabularies have a token a letter.
        '\u{370}'..='\u{e7f}' => 40,
        // Lao, Tibetan, Burmese, Ethiopic and Khmer may take a token a byte.
        '\u{e80}'..='\u{1dff}' => 230,
        _ => 0,
    }
}

/// Estimates as text arrives, so that no text has to be kept. Where the text is cut makes no difference.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    cost: u64,
    /// What tokenizers that know a script less well may add to the cost.
    slack: u64,
    last: char,
    class: Class,
    /// The length of the word, number or other run that `last` ends.
    run: u32,
}

impl Estimate {
    pub fn push(&mut self, text: &str) {
        for character in text.chars() {
            let class = Class::of(character);
            let continues = class == self.class
                || class == Class::Lower && matches!(self.class, Class::Upper | Class::Accented);
            let run = if continues { self.run.wrapping_add(1) } else { 1 };
            let (cost, slack) =
                (self.cost + self.cost_of(character, class, run), self.slack + slack(character));
            *self = Self { cost, slack, last: character, class, run };
        }
    }

    pub fn tokens(&self) -> u32 {
        let rounded = (self.cost + TOKEN / 2) / TOKEN;
        u32::try_from(rounded).unwrap_or(u32::MAX).max(u32::from(self.run > 0))
    }

    /// The most tokens that any usual tokenizer makes of the text, which has this many bytes. Long words of other
    /// languages than English may take two for every five.
    pub(crate) fn most(&self, bytes: u64) -> u64 {
        ((2 * self.cost + self.slack) / TOKEN).max(bytes * 2 / 5)
    }

    fn cost_of(&self, character: char, class: Class, run: u32) -> u64 {
        use Class::*;
        match (self.class, class, run) {
            (_, Wide(cost), _) => cost.into(),
            (_, Accented, _) => 46,
            (Space, Lower, _) => TOKEN,
            (Sign, Lower | Upper, _) if self.run == 1 => WORD_AFTER_SIGN,
            (_, Lower | Upper, 1) => UNUSUAL_WORD,
            (_, Upper, _) => FURTHER_CAPITAL,
            (_, Lower, _) if run > SHORT_WORD => LETTER_OF_LONG_WORD,
            // No number takes in the space before it.
            (Space, Digit, _) => 2 * TOKEN,
            (_, Digit, _) if run % 3 == 1 => TOKEN,
            (_, Sign, 1) => TOKEN,
            (_, Sign, _) if character == self.last => REPEATED_SIGN,
            (_, Sign, _) => FURTHER_SIGN,
            // Punctuation takes in the line ends after it, and a word the one space before it.
            (Sign | Wide(_), LineEnd, _) => 0,
            (_, LineEnd, 1) | (_, Space, 2) => TOKEN,
            _ => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    fn estimate<'a>(parts: impl IntoIterator<Item = &'a str>) -> u32 {
        let mut estimate = Estimate::default();
        parts.into_iter().for_each(|part| estimate.push(part));
        estimate.tokens()
    }

    #[test]
    fn is_near_o200k_base_in_each_script() {
        for (text, tokens) in SAMPLES {
            let error = f64::from(estimate([text])) / f64::from(tokens) - 1.0;
            assert!(error.abs() < 0.15, "{error} for {text}");
        }
    }

    #[test]
    fn does_not_depend_on_where_text_is_cut() {
        for (text, _) in SAMPLES {
            assert_eq!(estimate(text.split_inclusive(|_| true)), estimate([text]));
        }
    }

    #[test]
    fn only_no_text_is_no_tokens() {
        assert_eq!([estimate([""]), estimate([" "]), estimate(["я"])], [0, 1, 1]);
    }

    /// With their counts by js-tiktoken.
    const SAMPLES: [(&str, u32); 3] = [
        ("The proxy held the first 4,096 bytes back, so the reader waited for nearly half a second.", 22),
        ("function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n", 24),
        ("代理服务器把最初的内容缓存了起来，所以读者多等了将近半秒钟才看到第一个字。", 27),
    ];
}
