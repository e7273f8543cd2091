//! A token rate to be felt: when each token of a lane appears.

use crate::Number;

/// Tokens per second at 250 words a minute and 1.3 tokens a word.
pub const READING_RATE: f64 = 250.0 * 1.3 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    /// Tokens per second.
    pub rate: f64,
    pub delay_ms: f64,
    /// Made at the same rate before the answer, and never shown.
    pub reasoning_tokens: f64,
    /// Tokens that appear together, once the last of them is made.
    pub burst_tokens: f64,
    /// The model stops for this long after every `PAUSE_EVERY` tokens.
    pub pause_ms: f64,
}

impl Lane {
    pub const PAUSE_EVERY: usize = 50;

    /// In the order of the fields.
    pub const NUMBERS: [Number; 5] = [
        Number::new("rate", 0.01, 3000.0),
        Number::new("delay", 0.0, 30_000.0),
        Number::new("reasoning", 0.0, 10_000.0),
        Number::new("burst", 1.0, 1000.0),
        Number::new("pause", 0.0, 10_000.0),
    ];

    pub const fn new(rate: f64, delay_ms: f64) -> Self {
        Self { rate, delay_ms, reasoning_tokens: 0.0, burst_tokens: 1.0, pause_ms: 0.0 }
    }

    /// Reads the fields in their order. One that is absent keeps its default.
    pub fn parse<'a>(texts: impl IntoIterator<Item = Option<&'a str>>) -> Result<Self, String> {
        let mut values = Self::new(30.0, 0.0).values();
        for ((value, number), text) in values.iter_mut().zip(Self::NUMBERS).zip(texts) {
            *value = text.map_or(Ok(*value), |text| number.parse(text))?;
        }
        let [rate, delay_ms, reasoning_tokens, burst_tokens, pause_ms] = values;
        Ok(Self { rate, delay_ms, reasoning_tokens, burst_tokens, pause_ms })
    }

    pub fn values(&self) -> [f64; 5] {
        [self.rate, self.delay_ms, self.reasoning_tokens, self.burst_tokens, self.pause_ms]
    }

    /// When token `index` of `count` appears. It is worked out from the start, so nothing can drift.
    pub fn moment(&self, index: usize, count: usize) -> f64 {
        let released_by = (index + 1).next_multiple_of((self.burst_tokens as usize).max(1)).min(count) - 1;
        let making = (self.reasoning_tokens + released_by as f64) * 1000.0 / self.rate;
        self.delay_ms + making + (released_by / Self::PAUSE_EVERY) as f64 * self.pause_ms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_follow_each_setting() {
        assert_eq!(Lane::new(3000.0, 200.0).moment(9000, 9001), 3200.0);
        let lane = Lane::new(100.0, 0.0);
        assert_eq!(Lane { reasoning_tokens: 300.0, ..lane }.moment(0, 10), 3000.0);
        let bursts = Lane { burst_tokens: 4.0, ..lane };
        assert_eq!([0, 3, 4, 9].map(|index| bursts.moment(index, 10)), [30.0, 30.0, 70.0, 90.0]);
        let pauses = Lane { pause_ms: 1000.0, ..lane };
        assert_eq!([49, 50, 100].map(|index| pauses.moment(index, 200)), [490.0, 1500.0, 3000.0]);
    }

    #[test]
    fn absent_fields_keep_defaults_and_bad_ones_are_named() {
        assert_eq!(Lane::parse([Some("80"), None]), Ok(Lane::new(80.0, 0.0)));
        assert!(Lane::parse([None, Some("soon")]).unwrap_err().starts_with("`delay` must be"));
    }
}
