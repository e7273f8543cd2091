//! Turns a CSV's header into the record's tree, and each row into that record's JSON.

use super::Timelines;
use super::spelling::{self, Numbers};
use crate::export::columns::{self, ABSENT_IF_EMPTY, Kind, LABELS, TEXTS};
use crate::report::error::{Error, quoted};
use serde::de::IgnoredAny;

/// The record nests two deep.
const MAX_DEPTH: usize = 32;

/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;

#[derive(Default)]
struct Node {
    key: String,
    /// The key as JSON, and a colon.
    opening: String,
    column: Option<Column>,
    children: Vec<Node>,
    /// Its JSON when all of its cells are empty. None leaves it out.
    when_empty: Option<&'static str>,
}

struct Column {
    index: usize,
    name: String,
    kind: Option<Kind>,
}

pub(super) struct Layout {
    record: Node,
    separator: u8,
    width: usize,
    /// Spreadsheets may leave off empty cells at a row's end, but a row short of these was cut.
    least_width: usize,
}

impl Layout {
    pub fn new(header: &[&str], separator: u8, timelines: Timelines) -> Result<Self, Error> {
        if header.len() > MAX_COLUMNS {
            return Err(Error::new(format!("the header has more than the limit of {MAX_COLUMNS} columns")));
        }
        let mut layout = Self { record: Node::default(), separator, width: header.len(), least_width: 0 };
        for index in 0..header.len() {
            let name = column_name(header, index);
            let kind = columns::kind_of(&name);
            if kind.is_some() && !name.starts_with(TEXTS) && !name.starts_with(LABELS) {
                layout.least_width = index + 1;
            }
            if timelines != Timelines::MayDrop || !name.starts_with("timeline.") {
                layout.record.insert(Column { index, name, kind })?;
            }
        }
        for map in ["labels", "unavailable"] {
            layout.record.child(map).when_empty = Some("{}");
        }
        Ok(layout)
    }

    /// Whether the row lacks cells, or stops within a list. A cut between doubled quotes leaves no quote open.
    pub fn stops_early(&self, cells: &[&str]) -> bool {
        let is_open_list = |cell: &&str| {
            cell.starts_with('[')
                && serde_json::from_str::<serde_json::Value>(cell).is_err_and(|error| error.is_eof())
        };
        cells.len() < self.least_width || cells.last().is_some_and(is_open_list)
    }

    pub fn write(&self, cells: &[&str], json: &mut Vec<u8>) -> Result<(), Error> {
        if cells.len() < self.least_width || cells.iter().skip(self.width).any(|cell| !cell.trim().is_empty())
        {
            return Err(Error::new(format!(
                "the row has {} cells and the header {}",
                cells.len(),
                self.width
            )));
        }
        self.record.write_object(cells, &mut Numbers::new(self.separator), json)
    }
}

fn column_name(header: &[&str], index: usize) -> String {
    if header[index].trim_ascii().is_empty() {
        return format!("column_{}", index + 1);
    }
    // A header that was given capitals still names our columns, unless it has them as well.
    let name = spelling::text(header[index]);
    let fixed = name
        .find('.')
        .filter(|&dot| columns::is_map(&name[..dot].to_ascii_lowercase()))
        .unwrap_or(name.len());
    let lowered = name[..fixed].to_ascii_lowercase() + &name[fixed..];
    if columns::kind_of(&lowered).is_some() && !header.contains(&lowered.as_str()) {
        lowered
    } else {
        name.to_owned()
    }
}

/// The keys that a column's name joins. A label's own dots join nothing, nor does a dot after a backslash.
fn keys(name: &str) -> Vec<String> {
    if let Some((map, key)) = name.split_once('.').filter(|(field, _)| columns::is_map(field)) {
        return vec![map.to_owned(), key.to_owned()];
    }
    let (mut keys, mut key) = (Vec::new(), String::new());
    let mut characters = name.chars();
    while let Some(character) = characters.next() {
        match character {
            '.' => keys.push(std::mem::take(&mut key)),
            '\\' => key.extend(characters.next()),
            _ => key.push(character),
        }
    }
    keys.push(key);
    keys
}

impl Node {
    fn child(&mut self, key: &str) -> &mut Self {
        let index = self.children.iter().position(|child| child.key == key).unwrap_or_else(|| {
            let opening = format!("{}:", serde_json::Value::from(key));
            self.children.push(Self { key: key.to_owned(), opening, ..Self::default() });
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    fn insert(&mut self, column: Column) -> Result<(), Error> {
        let keys = keys(&column.name);
        if keys.len() > MAX_DEPTH {
            return Err(Error::new(format!(
                "the column {} nests deeper than {MAX_DEPTH}",
                quoted(&column.name)
            )));
        }
        let nullable = column.kind.is_some()
            && !columns::is_map(&keys[0])
            && !ABSENT_IF_EMPTY.contains(&column.name.as_str());
        let mut node = self;
        for key in &keys {
            node = node.child(key);
            // Without `keepText` a record has no `text`, not a null one.
            if nullable && key != "text" {
                node.when_empty = Some("null");
            }
        }
        match node.column.replace(column) {
            Some(twin) => Err(Error::new(format!("the header has the column {} twice", quoted(&twin.name)))),
            None => Ok(()),
        }
    }

    fn cell<'a>(&self, cells: &[&'a str]) -> Option<(&Column, &'a str)> {
        let column = self.column.as_ref()?;
        cells.get(column.index).filter(|cell| !cell.trim_ascii().is_empty()).map(|cell| (column, *cell))
    }

    fn is_filled(&self, cells: &[&str]) -> bool {
        self.cell(cells).is_some() || self.children.iter().any(|child| child.is_filled(cells))
    }

    fn write_object(&self, cells: &[&str], numbers: &mut Numbers, json: &mut Vec<u8>) -> Result<(), Error> {
        json.push(b'{');
        for child in &self.children {
            let filled = child.is_filled(cells);
            if !filled && child.when_empty.is_none() {
                continue;
            }
            if json.last() != Some(&b'{') {
                json.push(b',');
            }
            json.extend(child.opening.as_bytes());
            match child.cell(cells) {
                Some((column, cell)) => column.write(cell, numbers, json).map_err(|cause| {
                    Error::new(format!(
                        "{} is {}, {cause}",
                        crate::report::printable(&column.name),
                        quoted(cell)
                    ))
                })?,
                None if filled => child.write_object(cells, numbers, json)?,
                None => json.extend(child.when_empty.unwrap_or_default().as_bytes()),
            }
        }
        json.push(b'}');
        Ok(())
    }
}

impl Column {
    fn write(&self, cell: &str, numbers: &mut Numbers, json: &mut Vec<u8>) -> Result<(), &'static str> {
        let trimmed = cell.trim_ascii();
        let is_json = || serde_json::from_str::<IgnoredAny>(trimmed).is_ok();
        let mut push = |value: &str| json.extend(value.as_bytes());
        match self.kind {
            _ if trimmed.eq_ignore_ascii_case("null") => push("null"),
            Some(Kind::Number) => push(&numbers.read(trimmed)?),
            Some(Kind::Flag) => push(spelling::flag(trimmed).ok_or("not true or false")?),
            Some(Kind::List) if trimmed.starts_with('[') && is_json() => push(trimmed),
            Some(Kind::List) => return Err("not a JSON array: a spreadsheet may have cut it short"),
            Some(Kind::Object) if trimmed.starts_with('{') && is_json() => push(trimmed),
            Some(Kind::Object) => return Err("not a JSON object"),
            None if !trimmed.starts_with('"') && is_json() => push(trimmed),
            None if let Some(value) = spelling::untyped(trimmed, numbers) => push(&value),
            None | Some(Kind::Text) => {
                serde_json::to_writer(json, spelling::text(cell)).map_err(|_| "not text")?;
            }
        }
        Ok(())
    }
}
