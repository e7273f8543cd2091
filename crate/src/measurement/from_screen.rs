//! An answer whose text is known from the screen, and not from its format.

use super::{Measurement, Request};
use crate::wire::Delta;

/// How far the reads can be trusted to tell of the answer.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Basis {
    #[default]
    Format,
    /// The format was guessed, and the screen showed something else.
    DoubtedFormat,
    /// The text is the screen's, and each part of it was found in a message.
    Screen,
    /// The text is the screen's, and when it arrived is unknown.
    ScreenOnly,
}

impl Measurement {
    pub(crate) fn from_screen(request: Request) -> Self {
        let mut measurement = Self { basis: Basis::Screen, ..Self::new(request, None) };
        measurement.clues.opaque_reads = true;
        measurement
    }

    /// Takes the part of the shown text that one message held.
    pub(crate) fn arrived(&mut self, at: f64, bytes: usize, text: &str) {
        let decoded = self.decoder.push_delta(Delta { answer: Some(text.into()), ..Delta::default() }, at);
        self.note(at, bytes, decoded);
    }

    pub(crate) fn shown_only(&mut self, text: &str) {
        (self.basis, self.held_since) = (Basis::ScreenOnly, Some(f64::NEG_INFINITY));
        self.arrived(0.0, 0, text);
    }

    pub(crate) fn doubt(&mut self) {
        self.basis = Basis::DoubtedFormat;
    }

    pub(crate) fn is_from_screen(&self) -> bool {
        matches!(self.basis, Basis::Screen | Basis::ScreenOnly)
    }
}
