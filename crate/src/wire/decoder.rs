use super::dispatch::Dispatch;
use super::framing::{Framer, Opening};
use super::shape::Shape;
use super::{CustomReader, Decoded, Delta, Facts, Passages};
use crate::record::Point;
use crate::trace::Span;

/// Decodes one response. Where its bytes are cut makes no difference to the text or the facts.
///
/// ```
/// use streamgauge::wire::Decoder;
///
/// let mut decoder = Decoder::new("text/event-stream", None);
/// assert!(decoder.push(br#"data: {"choices":[{"delta":{"con"#, 80.0).pieces.is_empty());
/// let decoded = decoder.push(b"tent\":\"Hi\"}}]}\n\n", 95.0);
/// assert_eq!((decoded.pieces[0].text.as_str(), decoded.pieces[0].at), ("Hi", 95.0));
/// ```
pub struct Decoder {
    stage: Stage,
    dispatch: Dispatch,
}

enum Stage {
    Opening(Opening),
    Framed(Box<dyn Framer>),
    Over,
}

impl Decoder {
    pub fn new(content_type: &str, custom: Option<CustomReader>) -> Self {
        Self {
            stage: Stage::Opening(Opening::new(content_type, custom.is_some())),
            dispatch: Dispatch::new(custom),
        }
    }

    pub fn push(&mut self, bytes: &[u8], at: f64) -> Decoded {
        self.dispatch.reply.at = at;
        match &mut self.stage {
            Stage::Opening(opening) => {
                if let Some(framer) = opening.push(bytes, at, &mut self.dispatch) {
                    self.stage = Stage::Framed(framer);
                }
            }
            Stage::Framed(framer) => framer.push(bytes, &mut self.dispatch),
            Stage::Over => {}
        }
        if self.facts().foreign {
            self.stage = Stage::Over;
        }
        let mid_event = match &self.stage {
            Stage::Opening(opening) => opening.mid_event(),
            Stage::Framed(framer) => framer.mid_event(),
            Stage::Over => false,
        };
        Decoded { mid_event, ..self.dispatch.reply.take() }
    }

    /// Takes output that the app has decoded itself.
    pub fn push_delta(&mut self, delta: Delta, at: f64) -> Decoded {
        self.dispatch.reply.at = at;
        self.dispatch.delta(delta);
        self.dispatch.reply.take()
    }

    /// Gives up what was held back. Only after a `clean` close does an unterminated last event count,
    /// and is a format without an end marker complete.
    pub fn finish(&mut self, clean: bool) -> Decoded {
        let framer = match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Opening(mut opening) => opening.finish(&mut self.dispatch),
            Stage::Framed(framer) => Some(framer),
            Stage::Over => None,
        };
        if let Some(mut framer) = framer.filter(|_| clean) {
            framer.finish(&mut self.dispatch);
        }
        self.dispatch.close(clean);
        self.dispatch.reply.take()
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.dispatch.reply.shape
    }

    pub fn facts(&self) -> &Facts {
        &self.dispatch.reply.facts
    }

    /// When the server wrote the answer's `chars` characters, on its own clock. They are the last that the stream
    /// spelled, after any inline reasoning and white space. Empty if others spoke too, or text was taken back.
    pub(crate) fn written(&self, chars: u32) -> Vec<Point> {
        let reply = &self.dispatch.reply;
        if reply.passages.all.len() > 1 || !reply.passages.retracted.is_empty() {
            return Vec::new();
        }
        let before = (reply.answer_chars as u32).saturating_sub(chars);
        reply
            .written
            .iter()
            .filter(|point| point.1 > before)
            .map(|point| (point.0, point.1 - before))
            .collect()
    }

    /// From the first output to the first of the answer's `chars` characters, on the server's clock.
    pub(crate) fn written_before_answer(&self, chars: u32) -> Option<Span> {
        Some(Span { from: self.dispatch.reply.first_output_sent?, to: self.written(chars).first()?.0 })
    }

    pub(crate) fn passages(&self) -> &Passages {
        &self.dispatch.reply.passages
    }
}
