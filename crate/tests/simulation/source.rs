//! A model and its backend: when each event is written, and how large it is.

use crate::dice::Dice;

#[derive(Clone, Copy)]
pub struct Event {
    pub written: f64,
    /// The body's length with this event.
    pub end: usize,
    /// Zero for metadata.
    pub chars: u32,
}

pub struct Source {
    pub events: Vec<Event>,
    pub plain: bool,
    pub stamped: bool,
}

/// What stays the same from one of an endpoint's answers to the next, apart from `tokens`.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    token_ms: f64,
    tokens: usize,
    jitter: f64,
    plain: bool,
    stamped: bool,
    envelope: usize,
    padding: usize,
    tokens_a_delta: usize,
    deltas_a_step: usize,
}

impl Model {
    pub fn draw(dice: &mut Dice) -> Self {
        let token_ms = 1000.0 / dice.scale(5.0, 3000.0);
        let tokens = dice.scale(5.0, 2000.0) as usize;
        let jitter = dice.between(0.02, 0.8);
        let plain = dice.chance(0.08);
        let stamped = !plain && dice.chance(0.2);
        let envelope = if plain { 0 } else { dice.count(30, 330) };
        let padding = if !plain && dice.chance(0.25) { 40 } else { 0 };
        let tokens_a_delta = if dice.chance(0.15) { dice.count(4, 40) } else { 1 };
        // Speculative decoding accepts several tokens in a step, and writes an event for each.
        let deltas_a_step = if token_ms < 20.0 && tokens_a_delta == 1 && dice.chance(0.15) { 4 } else { 1 };
        Self { token_ms, tokens, jitter, plain, stamped, envelope, padding, tokens_a_delta, deltas_a_step }
    }

    #[cfg(feature = "report")]
    pub fn with_another_length(self, dice: &mut Dice) -> Self {
        Self { tokens: Self::draw(dice).tokens, ..self }
    }
}

impl Source {
    pub fn draw(model: Model, dice: &mut Dice) -> Self {
        let Model {
            token_ms,
            tokens,
            jitter,
            plain,
            stamped,
            envelope,
            padding,
            tokens_a_delta,
            deltas_a_step,
        } = model;
        let pauses = if dice.chance(0.2) { dice.count(1, 3) } else { 0 };
        let pause_at: Vec<usize> = (0..pauses).map(|_| dice.count(1, tokens)).collect();

        let mut source = Self { events: Vec::new(), plain, stamped };
        let mut now = dice.scale(100.0, 4000.0);
        if !plain && dice.chance(0.6) {
            let role_at = if dice.chance(0.5) { now } else { dice.between(20.0, 100.0) };
            source.write(role_at, envelope + dice.pick(&[20, 20, 20, 900]), 0);
        }
        let mut made = 0;
        while made < tokens {
            let before = made;
            for _ in 0..dice.count(1, deltas_a_step) {
                let size = dice.count(tokens_a_delta.div_ceil(2), tokens_a_delta).min(tokens - made);
                let chars: usize = (0..size).map(|_| dice.count(1, 7)).sum();
                if size > 0 {
                    source.write(now, envelope + chars + dice.count(0, padding), chars as u32);
                }
                made += size;
            }
            if made < tokens && pause_at.iter().any(|at| (before + 1..=made).contains(at)) {
                now += dice.scale(600.0, 4000.0);
            }
            now += (made - before) as f64 * token_ms * dice.factor(jitter);
        }
        if !plain {
            source.write(now, envelope, 0);
            let usage_after = if dice.chance(0.2) { dice.scale(5.0, 500.0) } else { 0.0 };
            source.write(now + usage_after, envelope + 100, 0);
        }
        source
    }

    fn write(&mut self, written: f64, bytes: usize, chars: u32) {
        let end = self.events.last().map_or(0, |event| event.end) + bytes;
        self.events.push(Event { written, end, chars });
    }
}
