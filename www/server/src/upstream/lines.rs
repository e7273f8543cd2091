//! Passes an upstream's stream on line by line, so that a key cut over two reads is still found.

use super::Dialect;
use crate::delivery::{Clock, Source};
use crate::secret::Secret;
use axum::body::Body;
use futures_util::{StreamExt, stream};
use serde_json::Value;
use std::time::Duration;
use streamgauge_simulation::{error_in, timestamp};

/// Far above any event of a text model. A longer line ends the stream, which the page then shows as cut.
const LINE_BYTES: usize = 16 << 20;
/// How long usage and `[DONE]` are awaited after a `finish_reason`. Not every server sends them.
const TRAILER_PATIENCE: Duration = Duration::from_secs(2);

/// An upstream may keep its connection open after the answer, and a buffer would then hold the last words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Answering,
    Finished,
    Over,
}

struct Lines {
    unfinished: Vec<u8>,
    inside_event: bool,
    progress: Progress,
    dialect: Dialect,
    secret: Secret,
}

pub fn relay(body: Body, dialect: Dialect, secret: Secret, clock: Clock) -> Source {
    let progress = Progress::Answering;
    let lines = Lines { unfinished: Vec::new(), inside_event: false, progress, dialect, secret };
    let relayed = stream::unfold(Some((body.into_data_stream(), lines)), move |open| async move {
        let (mut reads, mut lines) = open?;
        let read = match lines.progress {
            Progress::Answering => reads.next().await,
            Progress::Finished => tokio::time::timeout(TRAILER_PATIENCE, reads.next()).await.ok().flatten(),
            Progress::Over => return lines.inside_event.then(|| ("\n".to_owned(), None)),
        };
        match read {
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
            self.progress = self.progress.max(progress_in(line));
            passed += &self.secret.remove_from_event(line);
        }
        passed
    }
}

fn progress_in(line: &str) -> Progress {
    let data = line.strip_prefix("data:").unwrap_or(line).trim();
    let event: Value = serde_json::from_str(data).unwrap_or_default();
    if data == "[DONE]" || event["done"] == true || error_in(&event).is_some() {
        Progress::Over
    } else if event["choices"][0]["finish_reason"].as_str().is_some_and(|reason| !reason.is_empty()) {
        Progress::Finished
    } else {
        Progress::Answering
    }
}
