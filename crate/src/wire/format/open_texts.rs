//! For formats whose texts have a start and an end. Two that are open at once have different speakers.

/// Texts that may be open at once. Older ones are forgotten.
const REMEMBERED: usize = 32;

/// Each one's id, and whether it began beside another.
#[derive(Default)]
pub struct OpenTexts(Vec<(String, bool)>);

impl OpenTexts {
    pub fn start(&mut self, id: &str) {
        self.end(id);
        if self.0.len() == REMEMBERED {
            self.0.remove(0);
        }
        self.0.push((id.to_owned(), !self.is_empty()));
    }

    pub fn end(&mut self, id: &str) {
        self.0.retain(|text| text.0 != id);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A name for the speaker of this text. The stream's main speaker has none.
    pub fn speaker<'a>(&self, id: &'a str) -> &'a str {
        if self.0.iter().any(|text| text.1 && text.0 == id) { id } else { "" }
    }
}
