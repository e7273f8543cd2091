use super::lines::{Piece, joined, pieces};
use crate::report::Document;
use crate::report::text::{capitalized, printable};

impl Document {
    /// For a pull request.
    pub fn to_markdown(&self) -> String {
        let details = self.verdict.statements[1..].iter().cloned().chain(self.selection.clone());
        let opening = [
            vec![format!("## {}", capitalized(self.verdict.word))],
            vec![format!("**{}**", escaped(self.verdict.sentence()))],
            lines(&Piece::Bullets(details.collect())),
            Vec::from_iter((!self.title.is_empty()).then(|| format!("Measured: {}", escaped(&self.title)))),
        ];
        joined(opening.into_iter().chain(pieces(self).iter().map(lines)))
    }
}

fn lines(piece: &Piece) -> Vec<String> {
    match piece {
        Piece::Heading(text) => vec![format!("### {}", escaped(text))],
        Piece::Prose(text) => vec![escaped(text)],
        Piece::Facts(facts, false) => {
            facts.iter().map(|(name, text)| format!("- **{name}:** {}", escaped(text))).collect()
        }
        // Under its first line, so that one finding does not run into the next.
        Piece::Facts(facts, true) => {
            let fact = |(index, (name, text)): (usize, &(String, String))| {
                let lines: Vec<_> =
                    text.split('\n').map(|line| with_code(line.trim_start_matches("- "))).collect();
                format!("{}- **{name}:** {}", if index == 0 { "" } else { "  " }, lines.join("\n    - "))
            };
            facts.iter().enumerate().map(fact).collect()
        }
        Piece::Bullets(items) => items.iter().map(|text| format!("- {}", escaped(text))).collect(),
        Piece::Table(rows, numbers) => {
            let mut rows: Vec<Vec<_>> =
                rows.iter().map(|row| row.iter().map(|cell| escaped(cell)).collect()).collect();
            let rule = (0..rows[0].len()).map(|column| if numbers.contains(&column) { "--:" } else { "---" });
            rows.insert(1, rule.map(String::from).collect());
            rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect()
        }
    }
}

/// Keeps what is between backticks as code. Text whose backticks do not pair up is escaped whole.
fn with_code(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    let is_well_formed = pieces.len() % 2 == 1 && !text.contains("``");
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 => escaped_within(piece),
        _ => format!("`{}`", printable(piece)),
    };
    if is_well_formed { pieces.iter().enumerate().map(piece).collect() } else { escaped(text) }
}

fn escaped(text: &str) -> String {
    escaped_within(text.trim())
}

fn escaped_within(text: &str) -> String {
    let text: Vec<char> = printable(text).chars().collect();
    let mut escaped = String::new();
    for (index, &character) in text.iter().enumerate() {
        let in_word = || {
            index > 0
                && text[index - 1].is_alphanumeric()
                && text.get(index + 1).is_some_and(|it| it.is_alphanumeric())
        };
        if "\\`*[]<>|&~#$".contains(character) || (character == '_' && !in_word()) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
