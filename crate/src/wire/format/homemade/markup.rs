//! The text of events that are HTML, which a page swaps in as it is.

const LINE_BREAKING: &[&str] = &["p", "div", "br", "li", "tr", "td", "th", "pre", "h1", "h2", "h3", "h4"];
/// The entities that HTML escapers write.
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("#34", '"'),
    ("apos", '\''),
    ("#39", '\''),
    ("#039", '\''),
    ("#x27", '\''),
    ("nbsp", ' '),
];

/// A model that writes HTML does not open and close an element in its first delta.
pub fn is_fragment(data: &str) -> bool {
    let data = data.trim_ascii();
    data.starts_with('<') && data.ends_with('>') && data.contains("</") && !data.starts_with("<think>")
}

pub fn text_of(html: &str) -> String {
    let mut text = String::new();
    for (index, part) in html.split('<').enumerate() {
        let (tag, content) = part.split_once('>').filter(|_| index > 0).unwrap_or(("", part));
        if LINE_BREAKING.contains(&tag.split([' ', '/']).next().unwrap_or("")) && !text.ends_with('\n') {
            text.push('\n');
        }
        for (index, part) in content.split('&').enumerate() {
            let entity = part.split_once(';').filter(|_| index > 0).and_then(|(name, rest)| {
                ENTITIES.iter().find(|entity| entity.0 == name).map(|entity| (entity.1, rest))
            });
            text.extend((index > 0).then_some(entity.map_or('&', |entity| entity.0)));
            text.push_str(entity.map_or(part, |entity| entity.1));
        }
    }
    // What follows the last line is the template's own layout.
    let end = if text.trim_end_matches(' ').ends_with('\n') { text.trim_ascii_end() } else { &text };
    // Markdown's opening signs are there only until the server can render them.
    end.trim_start_matches(['\n', '*', '`']).to_owned()
}
