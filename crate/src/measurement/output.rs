use super::transcript::Transcript;
use crate::metrics::ToolWait;
use crate::record::Point;
use crate::trace::Span;
use crate::wire::{Kind, Piece};

/// The most reads, stamps or waits that one request keeps, a few MB in all.
pub const MOST_ENTRIES: usize = 1 << 17;

/// What the model generated, and when each kind of it arrived.
#[derive(Default)]
pub struct Output {
    pub answer: Transcript,
    pub reasoning: Transcript,
    pub tools: Transcript,
    pub has_tools: bool,
    /// Some text came as an answer's, and proved to be another speaker's or was taken back.
    pub has_asides: bool,
    /// The model that wrote the answer, where several spoke.
    pub model: Option<String>,
    pub first_token: Option<f64>,
    pub last_token: Option<f64>,
    pub first_reasoning: Option<f64>,
    pub first_tool_call: Option<f64>,
    pub last_answer: Option<f64>,
    /// The answer's length after each read that added to it.
    pub arrival: Vec<Point>,
    /// The pauses for tools that lie inside the answer.
    pub tool_waits: Vec<ToolWait>,
    /// From each tool call to the next answer text, wherever it lies.
    pub tool_spans: Vec<Span>,
    /// The start of a wait for tools that has not ended.
    pub tool_since: Option<f64>,
}

impl Output {
    /// Takes a piece, less any white space before the answer or the reasoning. Returns the characters added.
    pub fn take(&mut self, piece: &mut Piece) -> u32 {
        let at = piece.at;
        let transcript = match piece.kind {
            Kind::Answer => &mut self.answer,
            Kind::Reasoning => &mut self.reasoning,
            Kind::ToolCall | Kind::ProviderTool => &mut self.tools,
        };
        if transcript.chars == 0 {
            piece.text = piece.text.trim_start().to_owned();
        }
        let chars = transcript.push(&piece.text);
        match piece.kind {
            Kind::Answer | Kind::Reasoning if chars == 0 => return 0,
            Kind::Answer => self.answer_grew(at, chars),
            Kind::Reasoning => self.first_reasoning = self.first_reasoning.or(Some(at)),
            Kind::ToolCall | Kind::ProviderTool => {
                self.has_tools = true;
                self.tool_since = self.tool_since.or(Some(at));
                if piece.kind == Kind::ToolCall {
                    self.first_tool_call = self.first_tool_call.or(Some(at));
                }
            }
        }
        self.first_token = self.first_token.or(Some(at));
        self.last_token = Some(at);
        chars
    }

    fn answer_grew(&mut self, at: f64, added: u32) {
        let chars = self.answer.chars;
        if let Some(from) = self.tool_since.take()
            && self.tool_spans.len() < MOST_ENTRIES
        {
            self.tool_spans.push(Span { from, to: at });
            if chars > added {
                self.tool_waits.push(ToolWait { after_chars: chars - added, ms: at - from });
            }
        }
        self.last_answer = Some(at);
        let full = self.arrival.len() == MOST_ENTRIES;
        match self.arrival.last_mut() {
            Some(last) if full || last.0 >= at => *last = (last.0.max(at), chars),
            _ => self.arrival.push((at, chars)),
        }
    }
}
