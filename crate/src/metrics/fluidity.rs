//! The fluidity index of Etalon (Agrawal et al., 2024), from the first text on, with a limit on its slack.

use super::STALL_MS;

/// The time allowed for each token: 20 a second stays well ahead of a reader.
const DEADLINE_MS: f64 = 50.0;
/// With no limit, a fast model would save enough time in a second to hide any stall.
const MAX_SLACK_MS: f64 = STALL_MS - DEADLINE_MS;

#[derive(Default)]
pub struct Fluidity {
    met: f64,
    missed: f64,
    slack: f64,
}

impl Fluidity {
    /// Tokens that came together, after a gap.
    pub fn update(&mut self, gap: f64, tokens: u32) {
        if gap <= DEADLINE_MS + self.slack {
            self.met += 1.0;
            self.slack += DEADLINE_MS - gap;
        } else {
            self.missed += ((gap - self.slack) / DEADLINE_MS).floor();
            self.slack = 0.0;
        }
        self.at_once(tokens.saturating_sub(1));
    }

    /// Tokens that came with no gap before them.
    pub fn at_once(&mut self, tokens: u32) {
        self.met += f64::from(tokens);
        self.slack = (self.slack + f64::from(tokens) * DEADLINE_MS).min(MAX_SLACK_MS);
    }

    pub fn index(&self) -> Option<f64> {
        let deadlines = self.met + self.missed;
        (deadlines > 0.0).then(|| (self.met / deadlines * 1000.0).round() / 1000.0)
    }
}
