//! What a lane will show, and when.

use streamgauge::record::{GaugeRecord, Point};
use streamgauge_simulation::Lane;

#[derive(Clone, Default, PartialEq)]
pub struct Track {
    pub tokens: Vec<String>,
    /// One for each token, in order.
    pub moments: Vec<f64>,
    /// The rate that was set, or a recording's mean.
    pub rate: Option<f64>,
    pub hidden_tokens: u32,
}

impl Track {
    pub fn of_lane(lane: Lane, text: &[String], count: usize) -> Self {
        let tokens = repeated(text, count);
        let moments = (0..tokens.len()).map(|index| lane.moment(index, tokens.len())).collect();
        Self { tokens, moments, rate: Some(lane.rate), hidden_tokens: lane.reasoning_tokens as u32 }
    }

    /// A record holds no text, so another stands in: as many tokens of it, at the recorded moments.
    pub fn of_record(record: &GaugeRecord, text: &[String]) -> Self {
        let points = recorded(record);
        let characters = points.last().map_or(0, |point| point.1);
        let tokens = repeated(text, tokens_in(record).max(1));
        let mut moments = Vec::new();
        for &(ms, so_far) in points {
            let shown = (f64::from(so_far) / f64::from(characters) * tokens.len() as f64).ceil() as usize;
            moments.resize(
                shown.clamp(moments.len(), tokens.len()),
                moments.last().map_or(ms, |&last| ms.max(last)),
            );
        }
        moments.resize(tokens.len(), moments.last().copied().unwrap_or(0.0));
        let track = Self { tokens, moments, ..Self::default() };
        Self { rate: track.mean_rate(), ..track }
    }

    /// The same first and last moments, and a constant rate between them.
    pub fn evened(&self) -> Self {
        let (first, last) = self.span().unwrap_or_default();
        let gap = (last - first) / (self.tokens.len().max(2) - 1) as f64;
        let even = Self {
            moments: (0..self.tokens.len()).map(|index| first + gap * index as f64).collect(),
            ..self.clone()
        };
        Self { rate: even.mean_rate(), ..even }
    }

    pub fn span(&self) -> Option<(f64, f64)> {
        self.moments.first().copied().zip(self.moments.last().copied())
    }

    pub fn due(&self, elapsed: f64) -> usize {
        self.moments.partition_point(|&moment| moment <= elapsed)
    }

    fn mean_rate(&self) -> Option<f64> {
        let (first, last) = self.span().filter(|(first, last)| last > first)?;
        Some((self.tokens.len() - self.due(first)) as f64 * 1000.0 / (last - first))
    }
}

/// A text that does not end in white space gets some before it starts again.
fn repeated(text: &[String], count: usize) -> Vec<String> {
    let whole = text.concat();
    let gap = match whole.contains('\n') {
        _ if whole.ends_with(char::is_whitespace) => "",
        true => "\n",
        false => " ",
    };
    let token = |(index, token): (usize, &String)| {
        if index > 0 && index % text.len() == 0 { format!("{gap}{token}") } else { token.clone() }
    };
    text.iter().cycle().take(count).enumerate().map(token).collect()
}

pub fn tokens_in(record: &GaugeRecord) -> usize {
    record.answer_tokens.unwrap_or_else(|| recorded(record).last().map_or(0, |point| point.1 / 4)) as usize
}

/// What the reader saw, or else what the network brought.
pub fn recorded(record: &GaugeRecord) -> &[Point] {
    if record.timeline.visible.is_empty() { &record.timeline.arrival } else { &record.timeline.visible }
}
