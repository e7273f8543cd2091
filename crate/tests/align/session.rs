use crate::document::{Document, Tree, Update};
use streamgauge::screen::align::{AnswerId, Matcher, Shown};

/// A screen and its document. Frame `n` is painted at moment `n`.
pub struct Session {
    pub screen: Matcher<usize>,
    pub document: Document,
    pub now: f64,
    update: Update,
}

impl Session {
    pub fn new(update: Update, before: &[Tree]) -> Self {
        let mut document = Document::new();
        document.show(before, update);
        Self { screen: Matcher::default(), document, now: 0.0, update }
    }

    pub fn receive(&mut self, id: AnswerId, text: &str) {
        self.screen.add_text(id, text, self.now);
    }

    pub fn paint(&mut self, body: &[Tree]) {
        self.document.show(body, self.update);
        self.screen.frame(&self.document);
        self.now += 1.0;
        self.screen.painted(self.now);
    }

    pub fn close(&mut self, id: AnswerId) -> Shown {
        self.screen.end(id, self.now);
        self.screen.close(id)
    }
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_inclusive(' ').collect()
}

/// The pieces that a page shows in a frame, if it gets one a frame and is `lag` frames behind.
pub fn so_far(pieces: &[&str], frame: usize, lag: usize) -> String {
    pieces.iter().take((frame + 1).saturating_sub(lag)).copied().collect()
}

pub fn first_frame(shown: &Shown) -> Option<f64> {
    shown.frames.first().map(|frame| frame.0)
}
