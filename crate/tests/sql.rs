//! The columns of the tables in `sql/` follow from the record. `UPDATE_SQL=1 cargo test --test sql` rewrites them.

use streamgauge::GaugeRecord;
use streamgauge::record::{Shape, Shaped};

/// Bulk and private text, which no query needs.
const NOT_COLUMNS: [&str; 5] = ["schema", "prompt_hash", "unavailable", "timeline", "text"];

/// Text with few distinct values, which ClickHouse keeps in a dictionary.
const REPETITIVE: [&str; 9] = [
    "version",
    "browser",
    "endpoint",
    "page",
    "model",
    "error",
    "finish_reason",
    "token_source",
    "answer_token_source",
];

const ALWAYS_KNOWN: [&str; 5] = ["sample_rate", "concurrent", "end_ms", "step", "value"];

fn columns(sql_type: fn(&str, Shape) -> String) -> impl Iterator<Item = (&'static str, String)> {
    let fields = GaugeRecord::SHAPE.fields().iter().filter(|(name, _)| !NOT_COLUMNS.contains(name));
    fields.map(move |&(name, shape)| (name, sql_type(name, shape)))
}

fn members(object: Shape, sql_type: fn(&str, Shape) -> String) -> String {
    let members = object.fields().iter().map(|&(name, shape)| format!("{name} {}", sql_type(name, shape)));
    Vec::from_iter(members).join(", ")
}

fn clickhouse(name: &str, shape: Shape) -> String {
    let plain = match (name, shape.without_null()) {
        ("started_at", _) => "DateTime64(3, 'UTC') CODEC(Delta, ZSTD)".into(),
        ("streamed", _) => "Bool DEFAULT true".into(),
        ("sample_rate", _) => "Float64 DEFAULT 1".into(),
        ("concurrent", _) => "UInt32 DEFAULT 1".into(),
        ("findings", _) => {
            "Array(Tuple(kind LowCardinality(String), `where` LowCardinality(String), cost_ms Nullable(Float64)))".into()
        }
        // Neither can be null in ClickHouse: a null one has its members' defaults.
        (_, object @ Shape::Object(_)) => return format!("Tuple({})", members(object, clickhouse)),
        (_, Shape::Map(value)) => return format!("Map(LowCardinality(String), {})", clickhouse("value", *value)),
        (_, Shape::Text | Shape::Word) => "String".into(),
        (_, Shape::Flag) => "Bool".into(),
        (_, Shape::Count(bits)) => format!("UInt{bits}"),
        (_, Shape::Number) => "Float64".into(),
        (_, Shape::List | Shape::Nullable(_)) => panic!("{name} needs a type of its own"),
    };
    // A figure that a record lacks must not read as 0.
    let is_figure = matches!(shape, Shape::Count(_) | Shape::Number) && !ALWAYS_KNOWN.contains(&name);
    let nullable =
        if is_figure || matches!(shape, Shape::Nullable(_)) { format!("Nullable({plain})") } else { plain };
    let is_repetitive = shape.without_null() == Shape::Word || REPETITIVE.contains(&name);
    if is_repetitive { format!("LowCardinality({nullable})") } else { nullable }
}

fn duckdb(name: &str, shape: Shape) -> String {
    match (name, shape.without_null()) {
        ("started_at", _) => "TIMESTAMP".into(),
        ("findings", _) => r#"STRUCT(kind VARCHAR, "where" VARCHAR, cost_ms DOUBLE)[]"#.into(),
        (_, object @ Shape::Object(_)) => format!("STRUCT({})", members(object, duckdb)),
        (_, Shape::Map(value)) => format!("MAP(VARCHAR, {})", duckdb("", *value)),
        (_, Shape::Text | Shape::Word) => "VARCHAR".into(),
        (_, Shape::Flag) => "BOOLEAN".into(),
        (_, Shape::Count(16)) => "USMALLINT".into(),
        (_, Shape::Count(_)) => "UINTEGER".into(),
        (_, Shape::Number) => "DOUBLE".into(),
        (_, Shape::List | Shape::Nullable(_)) => panic!("{name} needs a type of its own"),
    }
}

/// Checks the part of a file that stands between two texts.
fn assert_lists(file: &str, [opening, closing]: [&str; 2], lines: impl Iterator<Item = String>) {
    let path = format!("{}/../sql/{file}", env!("CARGO_MANIFEST_DIR"));
    let sql = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = sql.split_once(opening).unwrap();
    let (_, after) = rest.split_once(closing).unwrap();
    let list = Vec::from_iter(lines.map(|line| format!("    {line}"))).join(",\n");
    let expected = [before, opening, &list, closing, after].concat();
    if std::env::var_os("UPDATE_SQL").is_some() {
        std::fs::write(path, expected).unwrap();
    } else {
        assert!(sql == expected, "sql/{file} differs from the record. Run this test with UPDATE_SQL=1");
    }
}

#[test]
fn the_tables_have_the_records_fields() {
    let clickhouse = columns(clickhouse).map(|(name, kind)| format!("{name} {kind}"));
    assert_lists("clickhouse/table.sql", ["\n(\n", "\n)\n"], clickhouse);
    let duckdb = columns(duckdb).map(|(name, kind)| format!("{name}: '{kind}'"));
    assert_lists("duckdb/table.sql", ["columns = {\n", "\n})"], duckdb);
}

#[test]
fn the_migration_adds_whichever_columns_a_table_lacks() {
    let released = include_str!("../../tests/fixtures/sql/0.1.0/clickhouse/table.sql");
    let changes = columns(clickhouse).filter_map(|(name, kind)| {
        let old = released.lines().find_map(|line| line.strip_prefix(&format!("    {name} ")));
        match old.map(|old| old.trim_end_matches(',')) {
            None => Some(format!("ADD COLUMN IF NOT EXISTS {name} {kind}")),
            Some(old) => (old != kind).then(|| format!("MODIFY COLUMN {name} {kind}")),
        }
    });
    assert_lists("clickhouse/migrate.sql", ["ALTER TABLE streamgauge_records\n", ";"], changes);
}
