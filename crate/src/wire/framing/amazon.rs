//! Amazon's binary event stream: <https://smithy.io/2.0/aws/amazon-eventstream.html>
//! Checksums are left to the app's client. A damaged payload fails here as JSON.

use super::{Frame, Framer, Origin, Pending, Sink};

/// The frame's length, its headers' length, and a checksum.
pub const PRELUDE_BYTES: usize = 12;
const CHECKSUM_BYTES: usize = 4;

#[derive(Default)]
pub struct Amazon {
    frame: Pending,
    /// Bytes that the frame still lacks, once its prelude has said.
    owed: Option<usize>,
}

impl Framer for Amazon {
    fn push(&mut self, mut bytes: &[u8], sink: &mut dyn Sink) {
        while !bytes.is_empty() {
            let wanted = self.owed.unwrap_or_else(|| PRELUDE_BYTES - self.frame.bytes.len());
            let (part, rest) = bytes.split_at(wanted.min(bytes.len()));
            self.frame.extend(part);
            bytes = rest;
            if part.len() < wanted {
                self.owed = self.owed.map(|owed| owed - part.len());
            } else if self.owed.take().is_none() {
                self.owed =
                    length_at(&self.frame.bytes, 0).map(|length| length.saturating_sub(PRELUDE_BYTES));
            } else {
                if emit(&self.frame.bytes, sink).is_none() {
                    sink.skipped();
                }
                self.frame.clear();
            }
        }
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if self.mid_event() {
            sink.skipped();
        }
    }

    fn mid_event(&self) -> bool {
        !self.frame.is_empty()
    }
}

/// Hands on a frame as an event named by its type, and an exception as one named `error`.
fn emit(frame: &[u8], sink: &mut dyn Sink) -> Option<()> {
    let content = frame.get(PRELUDE_BYTES..frame.len().checked_sub(CHECKSUM_BYTES)?)?;
    let (mut headers, mut data) = content.split_at_checked(length_at(frame, 4)?)?;
    let mut name = "error";
    while let Some((&name_length, rest)) = headers.split_first() {
        let (header, rest) = rest.split_at_checked(name_length.into())?;
        let (value, rest) = match rest {
            [0 | 1, rest @ ..] => (&[][..], rest),
            [kind @ 2..=5, rest @ ..] => rest.split_at_checked(1 << (kind - 2))?,
            [6 | 7, high, low, rest @ ..] => {
                rest.split_at_checked(u16::from_be_bytes([*high, *low]).into())?
            }
            [8, rest @ ..] => rest.split_at_checked(8)?,
            [9, rest @ ..] => rest.split_at_checked(16)?,
            _ => return None,
        };
        match header {
            b":event-type" => name = str::from_utf8(value).ok()?,
            b":error-message" => data = value,
            _ => {}
        }
        headers = rest;
    }
    sink.event(Frame { name, data, origin: Origin::Amazon, sent: None });
    Some(())
}

fn length_at(frame: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*frame.get(offset..)?.first_chunk()?) as usize)
}
