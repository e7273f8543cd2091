//! The columns of the CSV, shared by its writer and its reader. They follow from the record's declaration.

use crate::record::{GaugeRecord, RATES, Shape, Shaped};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Number,
    Flag,
    /// An array, as JSON.
    List,
    /// An object whose names a server chooses, as JSON.
    Object,
}

/// Stands for one column per label, since labels differ from log to log.
pub(crate) const LABELS: &str = "labels.";

/// Begins the columns that only a log kept with `keepText` has.
pub(crate) const TEXTS: &str = "text.";

/// Fields that are absent, and not null, when they have no value.
pub(crate) const ABSENT_IF_EMPTY: [&str; 2] = ["timeline.sent", "trace.sampled"];

/// In the record's order. It is a constant so that a report can name a column at compile time.
pub(crate) const COLUMNS: &[(&str, Kind)] = &{
    const TABLE: &Table = &Table::of(GaugeRecord::SHAPE);
    let mut columns = [("", Kind::Text); TABLE.count];
    let mut index = 0;
    while index < TABLE.count {
        let Column { name, length, kind } = &TABLE.columns[index];
        let Ok(name) = str::from_utf8(name.split_at(*length).0) else { unreachable!() };
        columns[index] = (name, *kind);
        index += 1;
    }
    columns
};

/// Constant code cannot allocate, so the names are joined in arrays. One that is too small fails the build.
struct Table {
    columns: [Column; 128],
    count: usize,
}

#[derive(Clone, Copy)]
struct Column {
    name: [u8; 40],
    length: usize,
    kind: Kind,
}

impl Column {
    const UNNAMED: Self = Self { name: [0; _], length: 0, kind: Kind::Text };

    const fn followed_by(mut self, text: &str) -> Self {
        self.name.split_at_mut(self.length).1.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.length += text.len();
        self
    }
}

impl Table {
    const fn of(record: Shape) -> Self {
        let mut table = Self { columns: [Column::UNNAMED; _], count: 0 };
        table.add_fields(Column::UNNAMED, record.fields());
        table
    }

    const fn add_fields(&mut self, prefix: Column, mut fields: &[(&str, Shape)]) {
        while let [(name, shape), rest @ ..] = fields {
            let column = prefix.followed_by(name);
            match shape.without_null() {
                Shape::Object(inner) => self.add_fields(column.followed_by("."), inner),
                Shape::Map(_) if name.eq_ignore_ascii_case("unavailable") => {
                    let mut rates = RATES.as_slice();
                    while let [rate, later @ ..] = rates {
                        self.add(column.followed_by(".").followed_by(rate), Kind::Text);
                        rates = later;
                    }
                }
                Shape::Map(Shape::Text) => self.add(column.followed_by("."), Kind::Text),
                Shape::Map(_) => self.add(column, Kind::Object),
                Shape::List => self.add(column, Kind::List),
                Shape::Flag => self.add(column, Kind::Flag),
                Shape::Count(_) | Shape::Number => self.add(column, Kind::Number),
                Shape::Text | Shape::Word | Shape::Nullable(_) => self.add(column, Kind::Text),
            }
            fields = rest;
        }
    }

    const fn add(&mut self, column: Column, kind: Kind) {
        self.columns[self.count] = Column { kind, ..column };
        self.count += 1;
    }
}

/// Whether a field of the record maps names of the app's choosing, dots and all, to text.
pub(crate) fn is_map(field: &str) -> bool {
    field == "labels" || field == "unavailable"
}

/// None for a column that this release does not know.
pub(crate) fn kind_of(column: &str) -> Option<Kind> {
    if column.split_once('.').is_some_and(|(field, _)| is_map(field)) {
        return Some(Kind::Text);
    }
    COLUMNS.iter().find(|(name, _)| *name == column).map(|(_, kind)| *kind)
}
