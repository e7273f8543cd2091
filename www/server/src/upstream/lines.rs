//! Passes an upstream's stream on line by line, so that a key cut over two reads is still found.

use super::Dialect;
use crate::delivery::{Clock, Source};
use crate::secret::Secret;
use axum::body::Body;
use futures_util::{StreamExt, stream};
use streamgauge_simulation::timestamp;

/// Far above any event of a text model. A longer line ends the stream, which the page then shows as cut.
const LINE_BYTES: usize = 16 << 20;

struct Lines {
    unfinished: Vec<u8>,
    inside_event: bool,
    dialect: Dialect,
    secret: Secret,
}

pub fn relay(body: Body, dialect: Dialect, secret: Secret, clock: Clock) -> Source {
    let lines = Lines { unfinished: Vec::new(), inside_event: false, dialect, secret };
    let relayed = stream::unfold(Some((body.into_data_stream(), lines)), move |open| async move {
        let (mut reads, mut lines) = open?;
        match reads.next().await {
            Some(Ok(bytes)) if lines.unfinished.len() < LINE_BYTES => {
                lines.unfinished.extend_from_slice(&bytes);
                let after_last_line = bytes.iter().rev().position(|&byte| byte == b'\n');
                let whole = after_last_line.map_or(0, |rest| lines.unfinished.len() - rest);
                Some((lines.pass(whole, clock.now()), Some((reads, lines))))
            }
            _ => Some((lines.pass(lines.unfinished.len(), clock.now()), None)),
        }
    });
    relayed.boxed()
}

impl Lines {
    fn pass(&mut self, length: usize, now: f64) -> String {
        let bytes: Vec<u8> = self.unfinished.drain(..length).collect();
        let mut passed = String::new();
        for line in String::from_utf8_lossy(&bytes).split_inclusive('\n') {
            if line.trim().is_empty() {
                self.inside_event = false;
            } else if self.dialect == Dialect::OpenAi && !self.inside_event && !line.starts_with(':') {
                self.inside_event = true;
                passed += &timestamp(now);
            }
            passed += &self.secret.remove_from_event(line);
        }
        passed
    }
}
