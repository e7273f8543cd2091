//! Counts words by the rules of Unicode's word segmentation (UAX #29). Characters are classed by their
//! block, because the full tables would be a tenth of the engine. Only rare symbols are classed otherwise.
//! Those rules need a dictionary for a script without spaces, so there the count is rough until the platform's
//! segmenter replaces it.

#[derive(Clone, Copy, Default, PartialEq)]
enum Class {
    #[default]
    Other,
    Letter,
    Digit,
    Katakana,
    /// A word by itself, in a script without spaces.
    Single,
    /// Belongs to the character before it.
    Mark,
    Underscore,
    /// Joins two letters, two digits, or either.
    BetweenLetters,
    BetweenDigits,
    Between,
}
use Class::*;

fn class(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | 'ª' | 'µ' | 'º' => Letter,
        '0'..='9' | '٠'..='٩' | '۰'..='۹' | '０'..='９' => Digit,
        '_' => Underscore,
        ':' | '·' | '：' => BetweenLetters,
        ',' | ';' | '，' | '；' => BetweenDigits,
        '.' | '\'' | '‘' | '’' | '．' => Between,
        '\u{ad}'
        | '\u{300}'..='\u{36f}'
        | '\u{200c}'..='\u{200f}'
        | '\u{20d0}'..='\u{20ff}'
        | '\u{fe00}'..='\u{fe0f}' => Mark,
        '\u{e31}' | '\u{e34}'..='\u{e3a}' | '\u{e47}'..='\u{e4e}' | '\u{3099}' | '\u{309a}' => Mark,
        '²' | '³' | '¹' | '¼'..='¾' | '₀'..='₉' | '①'..='⒛' => Single,
        // Thai and Lao, Myanmar, Khmer, Hiragana, and Han.
        '\u{e01}'..='\u{eff}'
        | '\u{1000}'..='\u{109f}'
        | '\u{1780}'..='\u{17d3}'
        | '\u{3041}'..='\u{3096}' => Single,
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => Single,
        'ァ'..='ヺ' | 'ー'..='ヿ' | 'ｦ'..='ﾟ' => Katakana,
        '×' | '÷' | '،' | '؛' | '؟' | '۔' | '।' | '॥' => Other,
        // The punctuation of Tibetan and Ethiopic, which parts words as a space does.
        '\u{f01}'..='\u{f17}' | '\u{1360}'..='\u{1368}' => Other,
        '\u{c0}'..='\u{1fff}'
        | '\u{2c00}'..='\u{2dff}'
        | '々'
        | '\u{a000}'..='\u{d7ff}'
        | '\u{fb00}'..='\u{fdff}' => Letter,
        'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '\u{10000}'..='\u{1cbff}' | '\u{1d400}'..='\u{1d7ff}' => Letter,
        _ => Other,
    }
}

/// Where the text is cut makes no difference.
#[derive(Default)]
pub struct Words {
    pub count: u32,
    /// The text has letters from Thai onwards in Unicode, among which are all the scripts without spaces.
    pub is_rough: bool,
    /// The last two classes, the newest first.
    recent: [Class; 2],
    /// The run of joined characters that is under way has been counted.
    counted: bool,
}

impl Words {
    pub fn push(&mut self, text: &str) {
        self.is_rough |=
            text.chars().any(|c| c >= '\u{e00}' && matches!(class(c), Letter | Katakana | Single));
        for next in text.chars().map(class).filter(|&next| next != Mark) {
            let joins = match (self.recent, next) {
                ([Letter | Digit | Underscore, _], Letter | Digit | Underscore) => true,
                ([Katakana | Underscore, _], Katakana | Underscore) => true,
                ([BetweenLetters | Between, Letter], Letter) | ([BetweenDigits | Between, Digit], Digit) => {
                    true
                }
                // Whether it joins is decided by what follows it.
                (_, BetweenLetters | BetweenDigits | Between) => true,
                _ => false,
            };
            self.counted &= joins;
            if !self.counted && matches!(next, Letter | Digit | Katakana | Single) {
                self.count = self.count.saturating_add(1);
                self.counted = true;
            }
            self.recent = [next, self.recent[0]];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use unicode_segmentation::UnicodeSegmentation;

    const SAMPLES: &str = "It's 3.5 km, e.g. 1,234;5 a:b __init__ _ snake_case x² ½ 1. **naïve** cafe\u{301} 2×3 — “d’un” \
        https://a.test/p?q=1 Привет, мир! Γειά σου. שלום עולם مرحبا، بالعالم؟ ٣٤ नमस्ते दुनिया। 안녕하세요 세계 \
        日本語のテキスト、人々とコーヒー・カップ。中文，分词：Ａ１ สวัสดีครับ 👩‍👩‍👧 👍🏽 ❤️ 1️⃣ → € 𠮷\n";

    #[test]
    fn agrees_with_the_full_algorithm_on_any_mix_of_scripts() {
        let characters: Vec<char> = SAMPLES.chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut words = Words::default();
            let mut text = String::new();
            for _ in 0..random.usize(..6) {
                let piece = String::from_iter(
                    characters.iter().skip(random.usize(..characters.len())).take(random.usize(..20)),
                );
                let piece =
                    piece.trim_start_matches(|first: char| !first.is_ascii() && class(first) != Single);
                words.push(piece);
                text += piece;
            }
            assert_eq!(words.count as usize, text.unicode_words().count(), "{text:?}");
        }
    }
}
