//! A report's parts, and their spelling for a terminal or in Markdown.

use super::printable;

/// Prose is wrapped to fit beside the widest table.
const PROSE_WIDTH: usize = 100;

pub(super) type Fact = (&'static str, String);

pub(super) enum Block {
    Heading(String),
    Prose(String),
    Facts(Vec<Fact>),
    Bullets(Vec<String>),
    /// The first row is the header. Columns in `numbers` are set to the right. Cells must be `printable`.
    Table {
        rows: Vec<Vec<String>>,
        numbers: std::ops::Range<usize>,
    },
}

/// A summary or a comparison, ready to print. Whatever the log held stays plain text.
pub struct Document(pub(super) Vec<Block>);

impl Document {
    pub fn to_text(&self) -> String {
        self.join(|block| match block {
            Block::Heading(text) => {
                let text = printable(text);
                let rule = "=".repeat(text.chars().count().min(PROSE_WIDTH));
                vec![text, rule]
            }
            Block::Prose(text) => wrapped("", text),
            Block::Facts(facts) => {
                let width = facts.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
                facts.iter().flat_map(|(name, text)| wrapped(&format!("{name:width$}  "), text)).collect()
            }
            Block::Bullets(items) => items.iter().flat_map(|text| wrapped("- ", text)).collect(),
            Block::Table { rows, numbers } => {
                padded(rows, numbers).iter().map(|row| row.join("  ").trim_end().to_owned()).collect()
            }
        })
    }

    pub fn to_markdown(&self) -> String {
        self.join(|block| match block {
            Block::Heading(text) => vec![format!("### {}", markdown(text))],
            Block::Prose(text) => vec![markdown(text)],
            Block::Facts(facts) => {
                facts.iter().map(|(name, text)| format!("- **{name}:** {}", markdown(text))).collect()
            }
            Block::Bullets(items) => items.iter().map(|text| format!("- {}", markdown(text))).collect(),
            Block::Table { rows, numbers } => {
                let mut rows: Vec<Vec<_>> =
                    rows.iter().map(|row| row.iter().map(|cell| markdown(cell)).collect()).collect();
                let rule =
                    (0..rows[0].len()).map(|column| if numbers.contains(&column) { "--:" } else { "---" });
                rows.insert(1, rule.map(String::from).collect());
                rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect()
            }
        })
    }

    fn join(&self, lines: impl Fn(&Block) -> Vec<String>) -> String {
        let blocks = self.0.iter().map(lines).filter(|lines| !lines.is_empty());
        blocks.map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
    }
}

fn wrapped(lead: &str, text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut() {
            None => lines.push(format!("{lead}{word}")),
            Some(line) if line.chars().count() + word.chars().count() < PROSE_WIDTH => {
                line.extend([" ", word])
            }
            Some(_) => lines.push(" ".repeat(lead.len()) + word),
        }
    }
    lines
}

fn padded(rows: &[Vec<String>], numbers: &std::ops::Range<usize>) -> Vec<Vec<String>> {
    let pad = |(column, cell): (usize, &String)| {
        let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        if numbers.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
}

fn markdown(text: &str) -> String {
    let text: Vec<char> = printable(text.trim()).chars().collect();
    let mut escaped = String::new();
    for (index, &character) in text.iter().enumerate() {
        let in_word = || {
            index > 0
                && text[index - 1].is_alphanumeric()
                && text.get(index + 1).is_some_and(|c| c.is_alphanumeric())
        };
        if "\\`*[]<>|&~#$".contains(character) || (character == '_' && !in_word()) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
