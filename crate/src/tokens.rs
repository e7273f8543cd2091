//! A token count for when neither the provider nor a tokenizer gives one.

/// Estimates as text arrives, so that no text has to be kept. Where the text is cut makes no difference.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    chars: u32,
}

impl Estimate {
    pub fn push(&mut self, text: &str) {
        self.chars += text.chars().count() as u32;
    }

    pub fn tokens(&self) -> u32 {
        self.chars.div_ceil(4)
    }
}
