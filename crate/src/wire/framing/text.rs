//! No framing: every byte is text.

use super::{Framer, Sink};

#[derive(Default)]
pub struct Text {
    /// The start of a character that the next read completes.
    cut: Vec<u8>,
}

impl Framer for Text {
    fn push(&mut self, bytes: &[u8], sink: &mut dyn Sink) {
        let mut bytes = [self.cut.as_slice(), bytes].concat();
        let unfinished = bytes.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
        self.cut = bytes.split_off(bytes.len() - unfinished);
        if !bytes.is_empty() {
            sink.text(&String::from_utf8_lossy(&bytes));
        }
    }

    fn finish(&mut self, sink: &mut dyn Sink) {
        if !self.cut.is_empty() {
            sink.text(&String::from_utf8_lossy(&self.cut));
        }
    }

    fn mid_event(&self) -> bool {
        false
    }
}
