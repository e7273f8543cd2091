use crate::{SAMPLE_JSONL, sample};
use serde_json::{Value, json};
use streamgauge::export::jsonl_to_csv;
use streamgauge::record::Outcome;
use streamgauge::report::{Options, Run, parse_log, read_log, summarize};

/// The sample as this release's export wrote it, and as LibreOffice Calc 7.4 saved that again.
const SAVED: [(&str, &[u8]); 3] = [
    ("export", include_bytes!("../../../tests/fixtures/logs/schema-1.csv")),
    ("English", include_bytes!("../../../tests/fixtures/logs/schema-1.calc-en.csv")),
    ("German, UTF-16", include_bytes!("../../../tests/fixtures/logs/schema-1.calc-de.csv")),
];

const HEADER: &str = "schema,id,started_at,outcome,end_ms";
const ROW: &str = "1,a,2026-01-15T09:30:00Z,complete";

fn refusal(log: &str) -> String {
    parse_log(log).unwrap_err().to_string()
}

fn bare_record() -> Value {
    json!({ "schema": 1, "id": "a", "started_at": "2026-01-15T09:30:00Z", "outcome": "complete", "end_ms": 5 })
}

#[test]
fn the_schema_1_sample_opens_with_every_value() {
    let records = sample();
    assert_eq!(records.len(), 7);
    for (record, line) in records.iter().zip(SAMPLE_JSONL.lines()) {
        let read = serde_json::to_value(record).unwrap();
        for (name, value) in serde_json::from_str::<Value>(line).unwrap().as_object().unwrap() {
            assert_eq!(&read[name], value, "{name}");
        }
    }
}

#[test]
fn an_older_record_has_null_for_later_fields_and_a_summary_works_out_its_perceived_wait() {
    let mut record = bare_record();
    (record["input_delay_ms"], record["first_visible_ms"]) = (json!(100.1), json!(700.2));
    let records = parse_log(&record.to_string()).unwrap();
    let read = serde_json::to_value(&records[0]).unwrap();
    for name in
        ["page", "trace", "found_by", "perceived_ms", "server_timing", "turn", "responsiveness", "version"]
    {
        assert_eq!(read[name], Value::Null, "{name}");
    }
    assert_eq!(summarize(&records, &Options::default()).unwrap()[0].metrics["perceived_ms"].p50, 800.3);
    let stored = SAMPLE_JSONL.lines().map(|line| serde_json::from_str(line).unwrap());
    assert_eq!(stored.collect::<Vec<streamgauge::GaugeRecord>>(), sample());
}

#[test]
fn the_sample_as_csv_and_through_a_spreadsheet_gives_the_same_records_and_summary() {
    for (name, file) in SAVED {
        assert_eq!(read_log(file).unwrap(), sample(), "{name}");
        let mut run = Run::new(&Options::default()).unwrap();
        run.read(file).unwrap();
        assert_eq!(run.summarize(), summarize(&sample(), &Options::default()), "{name}");
    }
}

#[test]
fn files_as_windows_and_editors_save_them_read_the_same() {
    for clean in [SAMPLE_JSONL.to_owned(), jsonl_to_csv(SAMPLE_JSONL)] {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let files = [
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.trim_end().into(),
            format!("\n \n{clean}\n\n").into_bytes(),
        ];
        for (index, file) in files.iter().enumerate() {
            assert_eq!(read_log(&file[..]).unwrap(), sample(), "variant {index}");
        }
        assert_eq!(parse_log(&format!("{clean}\u{feff}{clean}")).unwrap(), [sample(), sample()].concat());
    }
}

#[test]
fn titles_empty_rows_and_arrays_are_understood() {
    let csv = jsonl_to_csv(SAMPLE_JSONL);
    assert_eq!(parse_log(&format!("sep=,\nTuesday's run,,\n,,,\n{csv},,,,\n")).unwrap(), sample());
    assert_eq!(parse_log(&serde_json::to_string_pretty(&sample()).unwrap()).unwrap(), sample());
    for empty in ["", "\u{feff}\r\n", "[]", &jsonl_to_csv("")] {
        assert_eq!(parse_log(empty).unwrap(), []);
    }
}

#[test]
fn numbers_are_read_in_any_locale_or_refused_where_they_are_ambiguous() {
    let end_ms = |separator: &str, cell: &str| {
        let (header, row) = (HEADER.replace(',', separator), ROW.replace(',', separator));
        parse_log(&format!("{header}\n{row}{separator}\"{cell}\"")).map(|records| records[0].end_ms)
    };
    for cell in [
        "1234.5",
        "1234,5",
        "1,234.5",
        "1.234,5",
        "1 234,5",
        "1'234.5",
        "1.2345E+03",
        "1,2345E+03",
        " +1234.50 ",
    ] {
        for separator in [",", ";", "\t"] {
            assert_eq!(end_ms(separator, cell), Ok(1234.5), "{cell} between {separator:?}");
        }
    }
    assert_eq!(end_ms(";", "1,234"), Ok(1.234));
    assert_eq!(end_ms(",", "1,234,567"), Ok(1_234_567.0));
    assert!(end_ms(",", "1,234").unwrap_err().cause.contains("decimals or thousands"));
    assert!(end_ms(";", "1.234").unwrap_err().cause.contains("decimals or thousands"));
    for cell in ["12 ms", "50%", "1.2.3", "NaN", "inf", "1e999", ".", "-", "#VALUE!"] {
        assert_eq!(end_ms(",", cell).unwrap_err().cause, format!("end_ms is \"{cell}\", not a number"));
    }
    let mixed = format!("{HEADER},input_tokens\n{ROW},\"5,5\",12.5");
    assert!(refusal(&mixed).contains("both decimal points and decimal commas"));
}

#[test]
fn a_record_may_lack_later_fields_and_have_later_words() {
    let mut record = bare_record();
    record["outcome"] = json!("filtered");
    record["output_tokens"] = json!(12.0);
    record["labels"] = json!({ "build": 42, "absent": null });
    record["started_at"] = json!("2026-01-15 09:30:00.125");
    let record = parse_log(&record.to_string()).unwrap().remove(0);
    assert_eq!((record.outcome, record.output_tokens), (Outcome::Other("filtered".into()), Some(12)));
    assert_eq!((record.first_visible_ms, record.concurrent), (None, 1));
    assert_eq!(record.labels, [("build".into(), "42".into())].into());
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let good = bare_record().to_string();
    let with = |name: &str, value: Value| {
        let mut record = bare_record();
        record[name] = value;
        format!("{good}\n\n{record}")
    };
    let cases = [
        (with("end_ms", json!("5")), "line 3: end_ms is the text \"5\", not a number"),
        (with("render", json!({ "fluidity": [] })), "line 3: render.fluidity is an array, not a number"),
        (with("outcome", Value::Null), "line 3: not a streamgauge record: it has no outcome"),
        (with("schema", json!(2)), "line 3: the record has schema 2"),
        (with("started_at", json!("01/02/2026")), "line 3: started_at is \"01/02/2026\", not an ISO 8601"),
        (with("timeline", json!({ "arrival": [[1]] })), "line 3: timeline.arrival[0]: invalid length"),
        (format!("{good}\r\n{}", &good[..30]), "line 2: the JSON ends early"),
        (format!("{good}\n{good},"), "line 2: not valid JSON at column"),
        (format!("{good}\n7"), "line 2: the record is 7, not an object"),
        (format!("[\n{good},\n{{}}]"), "line 3: not a streamgauge record: it has no schema"),
        ("\nname,age\nAda,36".into(), "line 2: not a streamgauge log: \"name,age\""),
        (
            format!("{HEADER},error\n{ROW},5,\"two\nlines\"\n{ROW},soon,"),
            "line 4: end_ms is \"soon\", not a number",
        ),
        (format!("{HEADER}\n{ROW}"), "line 2: the row has 4 cells and the header 5"),
        (format!("{HEADER}\n{ROW},5,5"), "line 2: the row has 6 cells and the header 5"),
        (format!("{HEADER}\n{ROW},\"5\n{ROW},6"), "line 2: a quoted cell is never closed"),
        (format!("{HEADER},end_ms\n"), "line 1: the header has the column \"end_ms\" twice"),
        (format!("{HEADER},findings\n{ROW},5,[{{"), "line 2: findings is \"[{\", not a JSON array"),
        (format!("{HEADER},{}\n", "a.".repeat(100_000)), "line 1: the column \"a.a."),
    ];
    for (log, expected) in cases {
        assert!(refusal(&log).starts_with(expected), "{} is not {expected}", refusal(&log));
    }
    let latin_1 = [format!("{HEADER},model\n{ROW},5,caf").as_bytes(), b"\xe9"].concat();
    assert!(read_log(&latin_1[..]).unwrap_err().to_string().starts_with("line 2: the text is not UTF-8"));
    assert!(read_log(std::io::repeat(b'x')).unwrap_err().cause.contains("limit of 64 MiB"));
}

#[test]
fn a_summary_notices_a_record_that_was_cut_anywhere_and_written_over() {
    let line = SAMPLE_JSONL.lines().next().unwrap();
    for cut in 1..line.len() {
        let mut run = Run::new(&Options::default()).unwrap();
        let error = run.read(format!("{}{line}", &line[..cut]).as_bytes()).expect_err(&line[..cut]);
        assert_eq!((error.line, run.records()), (Some(1), 0));
    }
}

#[test]
fn a_damaged_log_is_read_or_refused_with_its_line() {
    let mut rng = fastrand::Rng::with_seed(1);
    let logs = [SAMPLE_JSONL.to_owned(), jsonl_to_csv(SAMPLE_JSONL)];
    let mut refused = 0;
    for round in 0..600 {
        let mut file = logs[round % 2].clone().into_bytes();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..file.len());
            file[at] = *rng.choice(b"\",;\n\r.-e9'\\{}[]\xff").unwrap();
        }
        match read_log(&file[..]) {
            Ok(records) => drop(summarize(&records, &Options::default()).unwrap()),
            Err(error) => {
                assert!(error.line.is_some(), "{error}");
                refused += 1;
            }
        }
    }
    assert!((100..600).contains(&refused), "{refused}");
}
