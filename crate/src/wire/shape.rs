//! Tells a model's prose from other text that a server sends piece by piece: an export, a log, people's messages.

/// Longer than any answer that a model gives unasked.
const LONGEST_BYTES: usize = 256 << 10;
/// The lines that are compared to recognise a table.
const ROWS: std::ops::RangeInclusive<usize> = 3..=8;

/// How the server parted a text. Each event is a piece, however many of them one read brings.
#[derive(Default)]
pub struct Shape {
    pieces: u32,
    whole_lines: u32,
    /// Pieces that follow the one before with no space between.
    abutting: u32,
    /// Those of them that have several words.
    abutting_phrases: u32,
    /// An event has named who sent its text.
    pub has_sender: bool,
    ends_in_space: bool,
}

impl Shape {
    pub fn push(&mut self, piece: &str) {
        let is_space = |c: char| c.is_ascii_whitespace();
        let abuts = self.pieces > 0 && !self.ends_in_space && !piece.starts_with(is_space);
        self.pieces = self.pieces.saturating_add(1);
        self.whole_lines += u32::from(piece.ends_with('\n'));
        self.abutting += u32::from(abuts);
        self.abutting_phrases += u32::from(abuts && piece.contains(' '));
        self.ends_in_space = piece.ends_with(is_space);
    }

    /// A model's pieces break anywhere. `in_events` says that no network has parted them.
    pub fn is_data(&self, text: &str, in_events: bool) -> bool {
        let are_lines = self.pieces >= 3 && self.whole_lines == self.pieces;
        let seams = self.pieces.saturating_sub(1);
        let are_phrases = seams > 0 && self.abutting_phrases == seams;
        let are_messages = in_events && (are_phrases || self.has_sender && self.abutting == seams);
        text.len() > LONGEST_BYTES || are_lines || are_messages || is_table(text)
    }
}

/// Its first lines have the same number of one separator, which no space follows as it would in prose.
fn is_table(text: &str) -> bool {
    let rows: Vec<&str> =
        text.split_inclusive('\n').take(*ROWS.end()).filter(|row| row.ends_with('\n')).collect();
    let separators = |row: &str, separator: u8| {
        let mut is_quoted = false;
        let is_separator = |pair: &&[u8]| {
            is_quoted ^= pair[0] == b'"';
            !is_quoted && pair[0] == separator && pair[1] != b' '
        };
        row.as_bytes().windows(2).filter(is_separator).count()
    };
    let parts_all = |separator| {
        let count = separators(rows[0], separator);
        count > 0 && rows.iter().all(|row| separators(row, separator) == count)
    };
    ROWS.contains(&rows.len()) && b",;\t".iter().copied().any(parts_all)
}
